#include "features/regression/transitions.hpp"

#include <algorithm>

namespace locosim::regression {

void TransitionMatcher::add(const Frame* expected, const Frame* actual) {
  ++row_;
  const auto keep = [&](const Frame* frame, Events& events) {
    if (frame == nullptr || frame->state == frame->previousState) return;
    events.push_back({row_, frame->number, frame->previousState, frame->state});
  };
  keep(expected, expected_);
  keep(actual, actual_);
  // An event is settled once its partner and any rival for that partner have been seen.
  const auto ripe = [&](const Events& events) { return !events.empty() && events.front().row + 2 * kReach < row_; };
  while (ripe(expected_) || ripe(actual_)) settleEarliest();
}

TransitionChanges TransitionMatcher::finish() {
  while (!expected_.empty() || !actual_.empty()) settleEarliest();
  return changes_;
}

void TransitionMatcher::settleEarliest() {
  const bool isExpected = actual_.empty() || (!expected_.empty() && expected_.front().row <= actual_.front().row);
  Events& own = isExpected ? expected_ : actual_;
  Events& other = isExpected ? actual_ : expected_;
  const Event event = own.front();
  own.pop_front();

  const auto alike = [&](const Event& later) { return later.from == event.from && later.to == event.to; };
  const auto partner = std::ranges::find_if(other, alike);
  std::optional<std::uint64_t> partnerFrame;
  if (partner != other.end() && partner->row - event.row <= kReach) {
    const auto rival = std::ranges::find_if(own, alike);
    const bool rivalIsNearer = rival != own.end() && rival->row < 2 * partner->row - event.row;
    if (!rivalIsNearer) {
      const bool moved = partner->row != event.row;
      partnerFrame = partner->frame;
      other.erase(partner);
      if (!moved) return;
    }
  }
  if (++changes_.count > TransitionChanges::kMostListed) return;
  changes_.earliest.push_back(isExpected ? TransitionChange{event.from, event.to, event.frame, partnerFrame}
                                         : TransitionChange{event.from, event.to, partnerFrame, event.frame});
}

}  // namespace locosim::regression
