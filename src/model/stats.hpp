#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "model/lanes.hpp"
#include "model/stat_table.hpp"

namespace locosim {

inline constexpr std::size_t kStatCount = kStatTable.size();

/// A row of kStatTable. A literal converts at compile time, so `stats["topSped"]` does not build.
class StatId {
 public:
  consteval StatId(const char* name) {  // NOLINT(google-explicit-constructor)
    while (kStatTable.at(index_).name != name) ++index_;
  }

  static constexpr StatId at(std::size_t index) {
    StatId id;
    id.index_ = index;
    return id;
  }

  constexpr StatId() = default;
  constexpr bool operator==(const StatId&) const = default;
  [[nodiscard]] constexpr std::size_t index() const { return index_; }
  constexpr const StatInfo* operator->() const { return &kStatTable[index_]; }

 private:
  std::size_t index_ = 0;
};

inline constexpr std::array<StatId, kStatCount> kAllStats = [] {
  std::array<StatId, kStatCount> ids{};
  for (std::size_t i = 0; i < kStatCount; ++i) ids[i] = StatId::at(i);
  return ids;
}();

inline bool isAmount(StatId stat) { return stat->kind == StatKind::amount || stat->kind == StatKind::signedAmount; }
inline bool isContinuous(StatId stat) { return isAmount(stat) || stat->kind == StatKind::fraction; }

/// The values of all stats and rules, at first their defaults. Flags and choices are floats too, so that any of them
/// can differ between lanes.
template <class Real>
class StatsOf {
 public:
  StatsOf() {
    for (const StatId stat : kAllStats) (*this)[stat] = stat->defaultValue;
  }

  LOCOSIM_INLINE Real& operator[](StatId stat) { return values_[stat.index()]; }
  LOCOSIM_INLINE const Real& operator[](StatId stat) const { return values_[stat.index()]; }
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> on(StatId flag) const { return (*this)[flag] > 0.0F; }

 private:
  std::array<Real, kStatCount> values_;
};

using Stats = StatsOf<float>;

inline bool operator==(const Stats& a, const Stats& b) {
  bool same = true;
  for (const StatId stat : kAllStats) same = same && a[stat] == b[stat];
  return same;
}

}  // namespace locosim
