// A recursive descent through Lua's grammar that builds no tree. It gathers the kinds of value that each variable is
// ever given, wherever that happens, and is repeated until they stop growing. What it cannot follow may be anything,
// and is never a slip.
#include "controllers/script/review.hpp"

#include <algorithm>
#include <map>

#include "controllers/script/kinds.hpp"
#include "io/lua_tokens.hpp"

namespace locosim::script {
namespace {

/// A function of the script's that has a name.
struct NamedFunction {
  std::vector<Kinds> arguments = {};  ///< As its calls give them, for each parameter.
  Kinds result = 0;
  Kinds escapes = 0;  ///< Not 0 if it is handed on, so that not all its calls are seen.
};

struct Variable {
  Kinds kinds = 0;
  NamedFunction* function = nullptr;
};

struct Operand : Expression {
  std::string_view name = {};    ///< Of a global that the script never assigns, or a field of one, as in "math.abs".
  Variable* variable = nullptr;  ///< The one that it is.
  bool isCall = false;           ///< It may give any number of values.
  /// Of `a and b` or `a or b`: the part that is always true, if the whole should be a test.
  std::optional<Expression> doubtful = {};
};

Operand operandOf(Kinds kinds) { return {{kinds}}; }

Operand anyValues() {
  Operand values;
  values.isCall = true;
  return values;
}

/// How tightly it binds, which is 0 for what is no binary operator.
int priorityOf(std::string_view sign) {
  static const std::map<std::string_view, int> priorities{
      {"or", 1}, {"and", 2}, {"<", 3},  {">", 3},  {"<=", 3},  {">=", 3}, {"~=", 3},
      {"==", 3}, {"|", 4},   {"~", 5},  {"&", 6},  {"<<", 7},  {">>", 7}, {"..", 8},
      {"+", 9},  {"-", 9},   {"*", 10}, {"/", 10}, {"//", 10}, {"%", 10}, {"^", 12}};
  const auto found = priorities.find(sign);
  return found != priorities.end() ? found->second : 0;
}

constexpr int kComparing = 3;
constexpr int kUnary = 11;

Kinds kindsOfArithmetic(Kinds one, Kinds other) {
  if (((one | other) & kind::table) != 0) return kind::any;
  return ((one | other) & kind::vec) | ((one & kind::numeric) != 0 && (other & kind::numeric) != 0 ? kind::number : 0);
}

// NOLINTBEGIN(misc-no-recursion): Lua nests at most 200 deep
class Reviewer {
 public:
  explicit Reviewer(const Declarations& script) : script_(script), tokens_(tokensOf(script.description.source)) {}

  Review run() {
    constexpr int kMostPasses = 16;
    for (int pass = 0; pass < kMostPasses; ++pass) {
      review_ = {};
      at_ = 0;
      hasGrown_ = false;
      block();
      if (!hasGrown_ && pass > 0) return review_;
      areGlobalsKnown_ = true;
    }
    return {.slip = {}, .readsSurface = true, .readsWholeSurface = true};
  }

 private:
  // Tokens.

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  std::string_view take() {
    const std::string_view spelling = peek().spelling;
    at_ = std::min(at_ + 1, tokens_.size() - 1);
    return spelling;
  }
  bool accept(std::string_view spelling) { return peek().spelling == spelling && !take().empty(); }
  [[nodiscard]] bool isAt(std::initializer_list<std::string_view> spellings) const {
    return std::ranges::count(spellings, peek().spelling) > 0;
  }
  [[nodiscard]] bool endsBlock() const { return isAt({"", "end", "else", "elseif", "until"}); }
  [[nodiscard]] std::string_view spellingFrom(std::size_t first) const {
    const std::string_view last = tokens_[std::max(at_, first + 1) - 1].spelling;
    return {tokens_[first].spelling.data(), last.data() + last.size()};
  }

  /// At the line of the last token that was taken.
  void report(std::string slip) {
    if (slip.empty() || !review_.slip.empty()) return;
    review_.slip = std::move(slip);
    review_.line = tokens_[at_ - 1].line;
  }

  // Variables.

  void widen(Kinds& kinds, Kinds more) {
    hasGrown_ = hasGrown_ || (more & ~kinds) != 0;
    kinds |= more;
  }
  /// A function is followed only under the name that it was defined with.
  void assign(Variable& variable, Kinds kinds) {
    widen(variable.kinds, (kinds & kind::function) != 0 ? kind::any : kinds);
  }

  /// `name` is a part of the source, whose place tells one local from another.
  Variable& declare(std::string_view name) {
    Variable& variable = locals_[name.data()];
    scope_.push_back(name);
    visible_[name].push_back(&variable);
    return variable;
  }

  /// Back to so many locals.
  void leaveScope(std::size_t outer) {
    for (; scope_.size() > outer; scope_.pop_back()) visible_[scope_.back()].pop_back();
  }

  Variable& variableNamed(std::string_view name) {
    const std::vector<Variable*>& locals = visible_[name];
    return locals.empty() ? globals_[name] : *locals.back();
  }

  // Statements.

  /// Returns whether it ends with `return`. The locals that it declares stay in scope.
  bool statements() {
    bool returns = false;
    while (!endsBlock()) {
      returns = accept("return");
      if (!returns) {
        statement();
        continue;
      }
      const Kinds result = endsBlock() || isAt({";"}) ? kind::nil : expressions().front().kinds;
      if (inside_ != nullptr) widen(inside_->result, result);
      accept(";");
    }
    return returns;
  }

  bool block() {
    const std::size_t outer = scope_.size();
    const bool returns = statements();
    leaveScope(outer);
    return returns;
  }

  void statement() {
    const std::size_t outer = scope_.size();
    if (accept("local")) return localStatement();
    if (accept("function")) return functionStatement();
    if (isAt({"if", "while"})) {
      while (!endsIf()) {
        if (take() != "else") {
          test(expression());
          take();
        }
        block();
      }
    } else if (accept("repeat")) {
      statements();
      take();
      test(expression());
    } else if (isAt({"for", "do"})) {
      if (accept("for")) loopHead();
      take();
      block();
      take();
    } else if (accept("goto") || accept("::")) {
      if (take(); tokens_[at_ - 2].spelling == "::") take();
    } else if (!accept(";") && !accept("break")) {
      assignmentOrCall();
    }
    leaveScope(outer);
  }

  bool endsIf() { return accept("end") || peek().kind == Token::Kind::end; }

  void loopHead() {
    std::vector<std::string_view> names{take()};
    while (accept(",")) names.push_back(take());
    const Kinds kinds = take() == "=" ? kind::number : kind::any;
    expressions();
    for (const std::string_view name : names) assign(declare(name), kinds);
  }

  void localStatement() {
    if (accept("function")) {
      const std::string_view name = take();
      return define(declare(name), name);
    }
    std::vector<std::string_view> names;
    do {
      names.push_back(take());
      if (accept("<")) at_ += 2;
    } while (accept(","));
    const std::vector<Operand> values = accept("=") ? expressions() : std::vector<Operand>();
    for (std::size_t i = 0; i < names.size(); ++i) assign(declare(names[i]), kindsAt(values, i));
  }

  void functionStatement() {
    const std::string_view name = take();
    if (isAt({"("})) return define(variableNamed(name), name);
    const std::size_t outer = scope_.size();
    while (isAt({".", ":"})) {
      if (take() == ":") assign(declare("self"), kind::any);
      take();
    }
    functionBody(nullptr);
    leaveScope(outer);
  }

  void assignmentOrCall() {
    std::vector<Variable*> targets;
    do {
      const bool isName = peek(1).spelling == "=" || peek(1).spelling == ",";
      targets.push_back(isName ? &variableNamed(take()) : nullptr);
      if (!isName) suffixed(true);
    } while (accept(","));
    if (!accept("=")) return;
    const std::vector<Operand> values = expressions();
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (targets[i] != nullptr) assign(*targets[i], kindsAt(values, i));
    }
  }

  // Functions.

  void define(Variable& variable, std::string_view name) {
    NamedFunction& function = functions_[name.data()];
    if (variable.function == nullptr) variable.function = &function;
    if (variable.function != &function) {
      widen(function.escapes, 1);
      assign(variable, kind::any);
    }
    widen(variable.kinds, kind::function);
    if (&variable == &globals_["step"])
      give(function, {operandOf(kind::body), operandOf(kind::input), operandOf(kind::stats)});
    if (&variable == &globals_["start"]) give(function, {operandOf(kind::body), operandOf(kind::stats)});
    functionBody(&function);
  }

  void give(NamedFunction& function, const std::vector<Operand>& arguments) {
    for (std::size_t i = 0; i < function.arguments.size(); ++i) {
      // A number that every call happens to pass may still be optional.
      const Kinds kinds = kindsAt(arguments, i);
      widen(function.arguments[i], (kinds & (kind::number | kind::text)) != 0 ? kinds | kind::nil : kinds);
    }
  }

  /// Where its calls are not all seen, a parameter is taken for what its name says.
  void functionBody(NamedFunction* function) {
    const std::size_t outer = scope_.size();
    take();
    for (std::size_t i = 0; !accept(")") && !endsBlock(); accept(","), ++i) {
      const std::string_view name = take();
      Variable& parameter = declare(name);
      if (function != nullptr && function->arguments.size() == i) {
        function->arguments.push_back(0);
        hasGrown_ = true;
      }
      if (function != nullptr) assign(parameter, function->arguments[i]);
      if (function != nullptr && function->escapes == 0) continue;
      assign(parameter, name == "body"    ? kind::body
                        : name == "input" ? kind::input
                        : name == "stats" ? kind::stats
                                          : kind::any);
    }
    NamedFunction* const around = std::exchange(inside_, function);
    ++depth_;
    if (!block() && function != nullptr) widen(function->result, kind::nil);
    --depth_;
    inside_ = around;
    leaveScope(outer);
    take();
  }

  Operand call(const Operand& called, bool beginsStatement) {
    std::vector<Operand> arguments;
    if (!accept("(")) {
      arguments = {simple()};
    } else if (!accept(")")) {
      arguments = expressions();
      take();
    }
    Operand result = anyValues();
    if (called.variable != nullptr && called.variable->function != nullptr) {
      give(*called.variable->function, arguments);
      if (called.variable->kinds == kind::function) result.kinds = called.variable->function->result;
      return result;
    }
    if (called.kinds == 0) result.kinds = 0;
    if (called.name == "pairs" || called.name == "next") readWhole(kindsAt(arguments, 0));
    if (const Signature* signature = signatureOf(called.name)) {
      report(slipInCall(*signature, arguments.size(), !beginsStatement || hasSuffix()));
      result.kinds = signature->result;
      if (result.kinds == (kind::number | kind::vec)) {
        const Kinds first = kindsAt(arguments, 0);
        result.kinds = (first & kind::vec) | ((first & kind::numeric) != 0 ? kind::number : 0);
      }
    }
    return result;
  }

  // Expressions.

  static Kinds kindsAt(const std::vector<Operand>& values, std::size_t index) {
    return index < values.size()                     ? values[index].kinds
           : !values.empty() && values.back().isCall ? kind::any
                                                     : kind::nil;
  }

  std::vector<Operand> expressions() {
    std::vector<Operand> values{expression()};
    while (accept(",")) values.push_back(expression());
    return values;
  }

  /// A literal alone, as in `while 1 do`, is meant to be always true.
  void test(const Operand& tested) {
    if (!tested.isLiteral) report(slipInTest(tested.doubtful.value_or(tested)));
  }

  Operand expression(int above = 0) {
    const std::size_t first = at_;
    Operand left = isAt({"not", "-", "#", "~"}) ? unary() : simple();
    left.spelling = spellingFrom(first);
    for (int priority = 0; (priority = priorityOf(peek().spelling)) > above; left.spelling = spellingFrom(first)) {
      if (isAt({"and"})) test(left);
      const std::string_view sign = take();
      left = binary(left, sign, expression(priority));
    }
    return left;
  }

  Operand unary() {
    const std::string_view sign = take();
    const Operand operand = expression(kUnary);
    if (sign != "not") return operandOf(sign == "-" ? kindsOfArithmetic(operand.kinds, kind::number) : kind::number);
    if (priorityOf(peek().spelling) == kComparing && !slipInTest(operand).empty())
      report("`not a > b` means (not a) > b, so write `not (a > b)`, and likewise for ==");
    test(operand);
    return operandOf(kind::flag);
  }

  Operand binary(const Operand& left, std::string_view sign, const Operand& right) {
    const auto doubtIn = [](const Operand& part) {
      return part.doubtful || slipInTest(part).empty() ? part.doubtful : std::optional<Expression>(part);
    };
    if (sign == "and" || sign == "or") {
      // The false that `and` gives counts as nil, so that an `or` after it leaves none.
      const Kinds ofAnd = (left.kinds & (kind::nil | kind::flag)) != 0 ? kind::nil : 0;
      Operand result = operandOf(right.kinds | (sign == "and" ? ofAnd : left.kinds & ~kind::nil));
      if (sign == "or" || !right.isLiteral) result.doubtful = doubtIn(right);
      if (sign == "or" && doubtIn(left)) result.doubtful = doubtIn(left);
      return result;
    }
    if (sign == "==" || sign == "~=") report(slipInComparison(left, right, script_.description));
    if (priorityOf(sign) == kComparing) return operandOf(kind::flag);
    return operandOf(sign == ".." ? kind::any : kindsOfArithmetic(left.kinds, right.kinds));
  }

  Operand simple() {
    const auto literal = [&](Kinds kinds) { return Operand{{kinds, take(), true}}; };
    if (peek().kind == Token::Kind::number) return literal(kind::number);
    if (peek().kind == Token::Kind::text) return literal(kind::text);
    if (isAt({"true", "false"})) return literal(kind::flag);
    if (isAt({"nil"})) return literal(kind::nil);
    if (accept("...")) return anyValues();
    if (accept("{")) return table();
    if (accept("function")) {
      functionBody(nullptr);
      return {};
    }
    Operand value = suffixed(false);
    if (value.variable != nullptr && value.variable->function != nullptr) widen(value.variable->function->escapes, 1);
    return value;
  }

  Operand table() {
    while (!accept("}") && !endsBlock()) {
      if (accept("[")) {
        expression();
        at_ += 2;
      } else if (peek(1).spelling == "=") {
        at_ += 2;
      }
      expression();
      if (isAt({",", ";"})) take();
    }
    return operandOf(kind::table);
  }

  Operand primary() {
    if (accept("(")) {
      Operand inner = expression();
      take();
      inner.isCall = false;
      return inner;
    }
    const std::string_view name = take();
    Variable& variable = variableNamed(name);
    const bool isGlobal = visible_[name].empty();
    if (isGlobal && name == "stats") return operandOf(depth_ > 0 ? kind::stats : kind::any);
    if (!isGlobal || variable.kinds != 0 || !areGlobalsKnown_) return {{variable.kinds}, {}, &variable};
    if (name == "super") readWhole(kind::input);
    return {{}, name};
  }

  [[nodiscard]] bool hasSuffix() const { return isAt({".", "[", ":", "(", "{"}) || peek().kind == Token::Kind::text; }

  Operand suffixed(bool beginsStatement) {
    const std::size_t first = at_;
    Operand value = primary();
    while (hasSuffix()) {
      if (accept(".")) {
        const bool isOfMath = value.name == "math";
        value = field(value.kinds, take());
        if (isOfMath) value.name = spellingFrom(first);
      } else if (accept("[")) {
        expression();
        take();
        readWhole(value.kinds);
        value = operandOf(value.kinds == kind::buttons ? kind::flag : value.kinds == 0 ? 0 : kind::any);
      } else {
        if (accept(":")) value = field(kind::table, take());
        value = call(value, beginsStatement);
      }
    }
    return value;
  }

  Operand field(Kinds owner, std::string_view name) {
    if ((owner & kind::input) != 0 && name == "surface") review_.readsSurface = true;
    if ((owner & kind::surface) != 0) review_.surfaceFields.insert(name);
    return {fieldOf(owner, name, script_)};
  }

  /// Of a table whose fields are read by names that are not written out.
  void readWhole(Kinds owner) {
    if (owner == kind::input) review_.readsSurface = true;
    if ((owner & (kind::input | kind::surface)) != 0) review_.readsWholeSurface = true;
  }

  const Declarations& script_;
  std::vector<Token> tokens_;
  std::map<const char*, Variable> locals_;  ///< By the place of the name, as is the next.
  std::map<const char*, NamedFunction> functions_;
  std::map<std::string_view, Variable> globals_;
  bool areGlobalsKnown_ = false;  ///< Only after one pass is a global with no value known to be the library's.

  // Of the pass in progress.
  std::size_t at_ = 0;
  std::vector<std::string_view> scope_;  ///< The names of the locals, in the order of their declarations.
  std::map<std::string_view, std::vector<Variable*>> visible_;  ///< The innermost last.
  NamedFunction* inside_ = nullptr;
  int depth_ = 0;  ///< Of functions.
  bool hasGrown_ = false;
  Review review_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Review reviewOf(const Declarations& script) { return Reviewer(script).run(); }

}  // namespace locosim::script
