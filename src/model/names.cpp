#include "model/names.hpp"

namespace locosim {

static_assert(kStateCount == static_cast<std::size_t>(State::stomp) + 1);
static_assert(kReasonTable.size() == static_cast<std::size_t>(Reason::leapt) + 1);

std::string_view nameOf(State state) { return kStateNames.at(static_cast<std::size_t>(state)); }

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
