// What a controller's rules say of one frame while they play it.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "base/vector.hpp"
#include "model/stats.hpp"

namespace locosim {

/// A number, a vector on the floor or a word, in a remark.
struct Term {
  // NOLINTBEGIN(google-explicit-constructor): a remark is written with plain values
  Term(const float& number) : value{number}, place(&number) {}
  Term(const Vec<float>& vector) : value(vector), isVector(true) {}
  Term(std::string_view text) : word(text) {}
  // NOLINTEND(google-explicit-constructor)

  Vec<float> value = {};  ///< A number is in `x`.
  bool isVector = false;
  std::string_view word = {};
  std::optional<StatId> stat = {};  ///< The one that the number is.
  const float* place = nullptr;     ///< Where the rules read it, until Explanation::add has found `stat`.

  bool operator==(const Term& other) const {
    return value.x == other.value.x && value.z == other.value.z && word == other.word && stat == other.stat;
  }
};

enum class Relation { below, atMost, above, atLeast };

struct Remark {
  std::string_view topic;  ///< Of a test, what it decides.
  /// Each {} stands for a term, and in a test {is} stands for "is" or "is not". Of a comparison, this names the first
  /// term, which is held against the second.
  std::string_view words;
  std::vector<Term> terms;
  std::optional<bool> holds = {};  ///< If it is a test.
  std::optional<Relation> relation = {};

  bool operator==(const Remark&) const = default;
};

class Explanation {
 public:
  /// A stat is known by its address, so the rules name the object that they read, before they `add`.
  void readFrom(const Stats& stats) { stats_ = &stats; }

  /// A repeat is dropped. The words must outlive the explanation.
  void add(std::string_view topic, std::string_view words, std::initializer_list<Term> terms,
           std::optional<bool> holds = {}, std::optional<Relation> relation = {});
  void read(StatId stat);

  [[nodiscard]] const std::vector<Remark>& remarks() const { return remarks_; }
  /// Those that a remark names or that were `read`, in that order.
  [[nodiscard]] const std::vector<StatId>& statsRead() const { return read_; }

 private:
  const Stats* stats_ = nullptr;
  std::vector<Remark> remarks_;
  std::vector<StatId> read_;
};

}  // namespace locosim
