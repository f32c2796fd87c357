#include "model/names.hpp"

#include <deque>
#include <limits>
#include <map>
#include <mutex>

#include "base/format.hpp"

namespace locosim {

static_assert(kStateCount == static_cast<std::size_t>(State::stomp) + 1);
static_assert(kReasonTable.size() == static_cast<std::size_t>(Reason::scripted) + 1);

namespace {

/// The states beyond the twelve.
struct OtherStates {
  std::mutex mutex;
  std::deque<std::string> names;
  std::map<std::string_view, State> numbers;
};

OtherStates& otherStates() {
  static OtherStates states;
  return states;
}

}  // namespace

std::string_view nameOf(State state) {
  const auto number = static_cast<std::size_t>(state);
  if (number < kStateCount) return kStateNames[number];
  const std::lock_guard lock(otherStates().mutex);
  return otherStates().names.at(number - kStateCount);
}

State stateNamed(std::string_view name) {
  for (std::size_t number = 0; number < kStateCount; ++number) {
    if (kStateNames[number] == name) return static_cast<State>(number);
  }
  OtherStates& others = otherStates();
  const std::lock_guard lock(others.mutex);
  if (const auto known = others.numbers.find(name); known != others.numbers.end()) return known->second;
  const std::size_t number = kStateCount + others.names.size();
  if (number > std::numeric_limits<std::uint16_t>::max()) {
    fail("there are more states than the limit of {}; if that column holds none, add --map state=", number);
  }
  return others.numbers[others.names.emplace_back(name)] = static_cast<State>(number);
}

std::string_view nameOf(Reason reason) { return kReasonTable.at(static_cast<std::size_t>(reason)).name; }

std::string buttonsText(Buttons buttons) {
  std::string text;
  for (std::size_t bit = 0; bit < kButtonNames.size(); ++bit) {
    if ((buttons & (1U << bit)) == 0) continue;
    if (!text.empty()) text += '+';
    text += kButtonNames[bit];
  }
  return text;
}

}  // namespace locosim
