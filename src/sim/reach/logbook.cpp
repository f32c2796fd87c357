#include "sim/reach/logbook.hpp"

namespace locosim {

Logbook::Logbook(Runway& course, const ReachQuestion& asked, Chain presses)
    : runway(course),
      question(asked),
      chain(std::move(presses)),
      envelope_(asked, runway.lift() * static_cast<float>(chain.size())) {
  runway.forgetFlights();
}

const Flight& Logbook::fly(const Timing& timing) {
  const Flight& flight = runway.fly(timing, {envelope_.lowest(), chain.size()});
  ++flights_;
  envelope_.take(flight);
  if (question.gap && timing.count > 0) noteCrossing(flight);
  return flight;
}

void Logbook::noteCrossing(const Flight& flight) {
  const int firstPress = flight.timing.front().frame;
  for (std::size_t rise = 0; rise < question.rises.size(); ++rise) {
    const std::size_t across = flight.frameOnto(question.ledge(rise)).value_or(flight.path.size());
    if (across == flight.path.size() || firstPress > static_cast<int>(across)) continue;
    Crossings& known = crossings(rise, firstPress);
    if (!known.any) known.any = pointOf(flight, across);
    if (!known.aloft && firstPress < 0 && flight.lastOnFloor <= firstPress) known.aloft = pointOf(flight, across);
  }
}

ChainReach Logbook::reach() const {
  ChainReach reach = envelope_.reachOf(chain);
  reach.plays = flights_;
  return reach;
}

}  // namespace locosim
