// This follows Instance::step and BodyTable, which are the definition. A test of random scripts holds the two together.
#include "controllers/script/lanes/frame.hpp"

#include <bit>

#include "base/maths.hpp"
#include "controllers/script/arithmetic.hpp"
#include "controllers/script/lanes/lowering.hpp"
#include "io/lua_tokens.hpp"
#include "model/names.hpp"

namespace locosim::script::lanes {
namespace {

static_assert(std::endian::native == std::endian::little, "buttons are read from the first byte of their word");

/// Under what BodyTable refuses, even once it is rounded. Lua judges the rest.
constexpr double kSurelySane = kLargestSane / 2;
/// In so many seconds, a modest speed goes too short a way to change a float32 near kSurelySane.
constexpr float kLongestModestMove = 8;
constexpr std::array kPlaceMembers{offsetof(Body, position), offsetof(Body, position.z), offsetof(Body, height)};
constexpr std::array kSpeedMembers{offsetof(Body, velocity), offsetof(Body, velocity.z),
                                   offsetof(Body, verticalVelocity)};

double gradientOf(double degrees) { return planeAt(degrees).gradient; }
double reducedAngle(double degrees) { return reducedFacing(degrees); }
Single codeOf(State state) { return static_cast<float>(state); }
Single asSingle(Flag flag) { return select(flag, Single(1.0F), Single(0.0F)); }

int lineOfInherits(const Declarations& script) {
  const std::vector<Token> tokens = tokensOf(script.description.source);
  const auto found = std::ranges::find(tokens, "inherits", &Token::spelling);
  return found != tokens.end() ? found->line : 0;
}

/// The members of a Body that a move on a level floor reads or sets.
struct MovedBody {
  Vec<Single> velocity;
  Vec<Single> position;
  Single verticalVelocity;
  Single height;
  Single floorHeight;
  Flag grounded;
};

/// The values of a Body, by the offsets of its members.
using Members = std::map<std::size_t, Single>;

class FrameLowering {
 public:
  FrameLowering(const Instance::Sealed& sealed, const Declarations& script, const Purpose& purpose)
      : sealed_(sealed), script_(script), purpose_(purpose), heap_(sealed.lua, sealed.library, sealed.stats) {
    heap_.move = [this](const Case& table) { move(table); };
  }

  Lowered run() {
    if (script_.description.parent != nullptr)
      return {std::nullopt, {{lineOfInherits(script_), "inherits, and the platformer is no script"}}};
    try {
      if (lowerAll()) {
        const bool isPlain = movesByItsVelocity();
        Program program = scheduled(builder_, slots_);
        program.movesByItsVelocity = isPlain;
        return {std::move(program), heap_.detours};
      }
    } catch (const Detour&) {
      // The body is never left as it should be.
    } catch (const TooLarge&) {
      return {std::nullopt, {{builder_.line, "more code than lanes take, once calls and loops are written out"}}};
    }
    if (heap_.detours.empty()) heap_.detours.emplace(0, "every frame ends in an error");
    return {std::nullopt, heap_.detours};
  }

 private:
  void move(const Case& table) {
    if (table != body_) throw Detour{};
    for (const Field& field : script_.fields) {
      if (isMoved(field.offset)) take(field);
    }
    Flag isFar = dt_ > kLongestModestMove || !(slope_ == 0.0F);
    for (const std::size_t offset : kSpeedMembers)
      isFar = isFar || Flag::of(builder_.bound(at(offset).id, kSurelySane));
    const Members before = members_;
    MovedBody moved{vecAt(offsetof(Body, velocity)),      vecAt(offsetof(Body, position)),
                    at(offsetof(Body, verticalVelocity)), at(offsetof(Body, height)),
                    at(offsetof(Body, floorHeight)),      flagAt(offsetof(Body, grounded))};
    const Flag slides = !(slope_ == 0.0F);
    Members slid;
    onlyWhere(slides, [&] { slid = slide(); });
    moveOnLevel(moved, dt_, hasFloor_);
    putVec(offsetof(Body, position), moved.position);
    put(offsetof(Body, verticalVelocity), moved.verticalVelocity);
    put(offsetof(Body, height), moved.height);
    put(offsetof(Body, grounded), asSingle(moved.grounded));
    for (const auto& [offset, value] : slid) put(offset, select(slides, value, at(offset)));
    onlyWhere(isFar, [&] {
      for (const std::size_t offset : kPlaceMembers) builder_.bound(at(offset).id, kSurelySane);
    });
    if (!firstMove_ && builder_.path == 0) firstMove_.emplace(before, members_);
    for (const Field& field : script_.fields) {
      const Cell cell = cells_.at(field.name);
      const bool isOnlyRead = field.offset == offsetof(Body, floorHeight);
      if (isMoved(field.offset))
        heap_.set(cell, isOnlyRead ? selected(slides, valueOf(field), heap_.get(cell)) : valueOf(field));
    }
  }

  bool lowerAll() {
    declareBody();
    declareStats();
    declareInput();
    const Single stateBefore = at(offsetof(Body, state));
    comeBackToFloor();
    for (const Field& field : script_.fields) cells_[field.name] = heap_.define(body_, field.name, valueOf(field));
    const Snapshot begun = heap_.now;
    lua_pushvalue(sealed_.lua, sealed_.step);
    const Closure& step = heap_.closures[heap_.imported().which];
    if (step.prototype == nullptr || !lowerCall(heap_, step, {{body_}, {input_}, {heap_.stats}})) return false;
    builder_.line = 0;
    for (const Field& field : script_.fields) {
      const Cell cell = cells_.at(field.name);
      heap_.get(cell) == heap_.get(begun, cell) ? restore(field) : take(field);
    }
    settle();
    if (purpose_.totals) addUp(*purpose_.totals, stateBefore);
    for (const Slot& slot : slots_) {
      if (slot.home == Slot::Home::body) builder_.code[slot.id].b = at(slot.offset).id;
    }
    return true;
  }

  /// Whether every frame ends just as one `move` from where it began would leave it.
  bool movesByItsVelocity() {
    if (purpose_.hasSlope || !firstMove_ || std::ranges::count(builder_.code, Op::fail, &Instruction::op) > 0)
      return false;
    const auto isAs = [](const Members& one, const Members& other) {
      return [&](std::size_t offset) { return one.at(offset).id == other.at(offset).id; };
    };
    const auto& [before, after] = *firstMove_;
    return std::ranges::all_of(kPlaceMembers, isAs(begun_, before)) &&
           std::ranges::all_of(kPlaceMembers, isAs(after, members_)) &&
           std::ranges::all_of(kSpeedMembers, isAs(after, members_));
  }

  Single addSlot(Slot slot) {
    slot.id = builder_.append({Op::slot, Type::single});
    builder_.code.back().b = slot.id;
    if (slot.home == Slot::Home::stats) builder_.code.back().pace = Pace::batch;
    slots_.push_back(slot);
    return Single::of(slot.id);
  }

  // These hold what was last taken from the table, on whatever path that was.
  [[nodiscard]] Single at(std::size_t offset) const { return members_.at(offset); }
  [[nodiscard]] Vec<Single> vecAt(std::size_t offset) const { return {at(offset), at(offset + sizeof(float))}; }
  [[nodiscard]] Flag flagAt(std::size_t offset) const {
    // One that was just made of a flag is that flag again.
    const Instruction made = builder_.code[at(offset).id];
    const bool isOfFlag = made.op == Op::select && builder_.constantOf(made.a) == 1 && builder_.constantOf(made.b) == 0;
    return isOfFlag ? Flag::of(made.c) : !(at(offset) == 0.0F);
  }
  void put(std::size_t offset, Single value) { members_.insert_or_assign(offset, value); }
  void putVec(std::size_t offset, const Vec<Single>& value) {
    put(offset, value.x);
    put(offset + sizeof(float), value.z);
  }

  void declareMember(const std::string& name, std::size_t offset, Field::Kind kind) {
    const bool isWanted = !purpose_.totals || name.starts_with("position");
    put(offset, addSlot({Slot::Home::body, offset, kind, "body." + name, kFalse, isWanted}));
    builder_.code.back().hasPlainZero = kind == Field::Kind::vec;
  }

  void declareBody() {
    using enum Field::Kind;
    for (const auto& [name, kind, offset] : script_.fields) {
      declareMember(std::string(name) + (kind == vec ? ".x" : ""), offset, kind);
      if (kind == vec) declareMember(std::string(name) + ".z", offset + sizeof(float), kind);
    }
    declareMember("lock", memoryOffset(script_.unlockSlot), number);
    declareMember("had_floor", offsetof(Body, hadFloor), boolean);
    declareMember("judged", offsetof(Body, judged), boolean);
    heap_.isJudged = purpose_.totals ? Flag(false) : flagAt(offsetof(Body, judged));
    if (!purpose_.hasSlope) return;
    declareMember("floor_base", offsetof(Body, floorBase), number);
    declareMember("side_on", offsetof(Body, sideOn), boolean);
  }

  Single statOf(StatId stat) {
    return addSlot(
        {Slot::Home::stats, stat.index() * sizeof(float), Field::Kind::number, "stats." + std::string(stat->name)});
  }

  /// One of the words, by a code for each.
  Value wordBy(Single code, const std::vector<std::pair<float, std::string_view>>& words) {
    Value value;
    for (const auto& [itsCode, word] : words) {
      value.push_back(heap_.text(word));
      if (words.size() > 1) value.back().ids[0] = (code == itsCode).id;
    }
    return value;
  }

  void declareStats() {
    for (const StatId stat : script_.description.stats) {
      const Single held = statOf(stat);
      std::vector<std::pair<float, std::string_view>> choices;
      for (const std::string_view choice : stat->choices)
        choices.emplace_back(static_cast<float>(choices.size()), choice);
      const Case number =
          stat->kind == StatKind::whole ? Case::of(widened(held.withPlainZero()), Flag(true)) : Case::of(widened(held));
      heap_.define(heap_.stats, stat->name,
                   stat->kind == StatKind::choice
                       ? wordBy(held, choices)
                       : Value{stat->kind == StatKind::flag ? Case::of(!(held == 0.0F)) : number});
    }
    if (purpose_.hasSlope) slope_ = statOf(slopeStat());
  }

  /// Each is read once.
  Id addInput(Type type, std::size_t place) {
    const Id id = builder_.numbered({.op = Op::input, .type = type, .value = static_cast<double>(place)});
    if (type == Type::flag || place != offsetof(Input, clock)) builder_.code[id].pace = Pace::input;
    return id;
  }
  Single inputAt(std::size_t offset) { return Single::of(addInput(Type::single, offset)); }
  Vec<Single> inputVec(std::size_t offset) { return {inputAt(offset), inputAt(offset + sizeof(float))}; }
  Flag inputBit(std::size_t offset, std::size_t bit = 0) { return Flag::of(addInput(Type::flag, 8 * offset + bit)); }

  void defineNumber(const Case& table, std::string_view name, Single value) {
    heap_.define(table, name, {Case::of(widened(value.withPlainZero()))});
  }

  void declareInput() {
    put(memoryOffset(script_.unlockSlot), inputAt(offsetof(ScriptInput, unlockAt)));
    dt_ = inputAt(offsetof(Input, dt));
    hasFloor_ = inputBit(offsetof(Input, floor));
    for (const auto& [name, kind, offset] : kInputFields) {
      if (kind == Field::Kind::number) defineNumber(input_, name, inputAt(offset));
      if (kind == Field::Kind::vec) heap_.define(input_, name, {Case::of(inputVec(offset))});
      if (kind == Field::Kind::boolean) heap_.define(input_, name, {Case::of(inputBit(offset))});
    }
    for (const auto& [name, offset] : kButtonTables) {
      const Case buttons = heap_.newTable(Table::Access::readOnly);
      heap_.define(input_, name, {buttons});
      for (std::size_t bit = 0; bit < kButtonNames.size(); ++bit)
        heap_.define(buttons, kButtonNames.at(bit), {Case::of(inputBit(offset, bit))});
    }
    const Case surface = heap_.newTable(Table::Access::readOnly);
    heap_.define(input_, "surface", {surface});
    for (std::size_t i = 0; i < surfaceStats().size(); ++i) {
      const Single multiplier = inputAt(offsetof(Input, surface) + i * sizeof(float)) * statOf(surfaceStats()[i]);
      for (const char* name : kSurfaceFields.at(i)) defineNumber(surface, name, multiplier);
    }
    if (sealed_.usage.mentioned.contains("slope")) defineNumber(surface, "slope", slope_);
  }

  void comeBackToFloor() {
    const Flag comesBack = hasFloor_ && !flagAt(offsetof(Body, hadFloor));
    const Single floor = select(comesBack, at(offsetof(Body, height)), at(offsetof(Body, floorHeight)));
    put(offsetof(Body, floorHeight), floor);
    put(offsetof(Body, hadFloor), asSingle(hasFloor_));
    if (purpose_.hasSlope) {
      const Vec<Single> position = vecAt(offsetof(Body, position));
      const Number along = widened(select(flagAt(offsetof(Body, sideOn)), position.x, position.z));
      const Single base = rounded(widened(floor) - called<gradientOf>(widened(slope_)) * along);
      put(offsetof(Body, floorBase), select(comesBack, base, at(offsetof(Body, floorBase))));
    }
    begun_ = members_;
  }

  Value valueOf(const Field& field) {
    if (field.kind == Field::Kind::vec) return {Case::of(vecAt(field.offset))};
    if (field.kind == Field::Kind::number) return {Case::of(widened(at(field.offset)))};
    if (field.kind != Field::Kind::state) return {Case::of(flagAt(field.offset))};
    std::vector<std::pair<float, std::string_view>> states;
    for (const State state : script_.description.states) states.emplace_back(static_cast<float>(state), nameOf(state));
    return wordBy(at(field.offset), states);
  }

  void restore(const Field& field) {
    put(field.offset, begun_.at(field.offset));
    if (field.kind == Field::Kind::vec) put(field.offset + sizeof(float), begun_.at(field.offset + sizeof(float)));
  }

  /// From the table into the Body.
  void take(const Field& field) {
    const Value value = heap_.get(cells_.at(field.name));
    if (field.kind == Field::Kind::state) {
      Single code = 0.0F;
      Flag isListed;
      for (const State state : script_.description.states) {
        const Flag isIt = areEqual(heap_, value, {heap_.text(nameOf(state))});
        code = select(isIt, codeOf(state), code);
        isListed = isListed || isIt;
      }
      heap_.leaveToLua(!isListed, {});
      return put(field.offset, code);
    }
    if (field.kind == Field::Kind::vec) {
      putVec(field.offset, heap_.expect(value, Sort::vec).vec());
      requireSane(field.offset + sizeof(float));
    } else if (field.kind == Field::Kind::number) {
      put(field.offset, rounded(heap_.expect(value, Sort::number).number()));
    } else {
      return put(field.offset, asSingle(heap_.expect(value, Sort::boolean).flag()));
    }
    requireSane(field.offset);
  }

  /// What a frame began with was sane.
  void requireSane(std::size_t offset) {
    if (at(offset).id != begun_.at(offset).id) builder_.bound(at(offset).id, kSurelySane);
  }

  /// What moveAndSlide leaves in the members that it sets.
  Members slide() {
    std::vector<std::size_t> moved;
    for (const Slot& slot : slots_) {
      const bool isSet = isMoved(slot.offset) || slot.offset == offsetof(Body, sideOn);
      if (slot.home == Slot::Home::body && isSet) moved.push_back(slot.offset);
    }
    const auto append = [&](Op op, std::size_t offset, Id value) {
      return Single::of(
          builder_.append({.op = op, .type = Type::single, .a = value, .value = static_cast<double>(offset)}));
    };
    for (const std::size_t offset : moved) append(Op::pass, offset, at(offset).id);
    builder_.append({Op::slide, Type::none, slope_.id});
    Members results;
    for (const std::size_t offset : moved) {
      if (offset != offsetof(Body, floorBase) && offset != offsetof(Body, sideOn))
        results.emplace(offset, append(Op::take, offset, kFalse));
    }
    return results;
  }

  template <class Length>
  Length inTiles(const Length& own) const {
    return purpose_.tileSize ? own / Single(*purpose_.tileSize) : own;
  }

  void settle() {
    if (at(offsetof(Body, facing)).id != begun_.at(offsetof(Body, facing)).id) reduceFacing();
    if (script_.setsState) return;
    const Flag rests = length(inTiles(vecAt(offsetof(Body, velocity)))) <= script_.description.restSpeed;
    put(offsetof(Body, state), select(flagAt(offsetof(Body, grounded)),
                                      select(rests, codeOf(State::idle), codeOf(State::walk)), codeOf(State::fall)));
  }

  void reduceFacing() {
    const Single facing = at(offsetof(Body, facing));
    Single reduced = facing;
    const Flag isOut = onlyWhere(facing <= -180.0F || facing > 180.0F,
                                 [&] { reduced = rounded(called<reducedAngle>(widened(facing))); });
    put(offsetof(Body, facing), select(isOut, reduced, facing));
  }

  /// As Stepper::play shows a frame, and addFrame adds it.
  void addUp(const TotalsNeeded& needs, Single stateBefore) {
    const Vec<Single> own = vecAt(offsetof(Body, velocity));
    Vec<Single> velocity = inTiles(own);
    if (purpose_.hasSlope && script_.description.slides()) {
      const Vec<Single> from{begun_.at(offsetof(Body, position)), begun_.at(offsetof(Body, position.z))};
      const Vec<Single> shown = velocityShown(velocity, inTiles(from), inTiles(vecAt(offsetof(Body, position))), dt_);
      velocity = select(slope_ == 0.0F, velocity, shown);
    }
    const Single speed = length(velocity);
    setNext(addTotal(offsetof(Totals<float>, finalSpeed), "final_speed"), speed);
    keepPeak(offsetof(Totals<float>, peakSpeed), "peak_speed", speed);
    if (needs.speed) keepSum(offsetof(Totals<float>, distance), "distance", Flag(true), speed * dt_);
    if (needs.turning)
      keepPeak(offsetof(Totals<float>, peakTurningSpeed), "peak_turning_speed",
               length(inTiles(turningOf(own, inputVec(offsetof(ScriptInput, direction))))));
    if (needs.height) {
      keepPeak(offsetof(Totals<float>, peakHeight), "peak_height", inTiles(at(offsetof(Body, height))));
      keepSum(offsetof(Totals<float>, airTime), "air_time", !flagAt(offsetof(Body, grounded)), dt_);
    }
    if (!needs.changes) return;
    const Single state = at(offsetof(Body, state));
    keepSum(offsetof(Totals<float>, transitions), "transitions", !(state == stateBefore), 1.0F);
    keepSum(offsetof(Totals<float>, brakes), "brakes", !(state == stateBefore) && state == codeOf(State::brake), 1.0F);
  }

  Single addTotal(std::size_t offset, const std::string& name) {
    return addSlot({Slot::Home::totals, offset, Field::Kind::number, name, kFalse, true});
  }
  void setNext(Single slot, Single next) { builder_.code[slot.id].b = next.id; }

  void keepPeak(std::size_t offset, const std::string& name, Single value) {
    const Single peak = addTotal(offset, name);
    setNext(peak, value.with(Op::larger, peak.id));
  }

  void keepSum(std::size_t offset, const std::string& name, Flag where, Single amount) {
    const Sum<Single> before{addTotal(offset, name), addTotal(offset + offsetof(Sum<float>, excess), name + ".excess")};
    Sum<Single> after = before;
    after.add(where, amount);
    setNext(before.total, after.total);
    setNext(before.excess, after.excess);
  }

  const Instance::Sealed& sealed_;
  const Declarations& script_;
  const Purpose& purpose_;
  Builder builder_;
  Heap heap_;
  Case body_ = heap_.newTable(Table::Access::body);
  Case input_ = heap_.newTable(Table::Access::readOnly);
  std::map<std::string_view, Cell> cells_;  ///< Of the table `body`.
  std::vector<Slot> slots_;
  Members members_;
  Members begun_;                                         ///< Those, as `step` is called.
  std::optional<std::pair<Members, Members>> firstMove_;  ///< Before and after.
  Single slope_ = 0.0F;
  Single dt_ = 0.0F;
  Flag hasFloor_;
};

}  // namespace

Lowered lowerFrame(const Instance::Sealed& sealed, const Declarations& script, const Purpose& purpose) {
  return FrameLowering(sealed, script, purpose).run();
}

}  // namespace locosim::script::lanes
