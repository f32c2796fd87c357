#include "io/frames/cells.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "locosim/error.hpp"
#include "model/names.hpp"

namespace locosim {

Buttons buttonsIn(std::string_view text) {
  Buttons buttons = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of("+|,; "));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (const std::optional<std::size_t> bit = findName(kButtonNames, word)) {
      buttons |= 1U << *bit;
    } else if (!word.empty() && word != "0" && word != "-" && !sameName(word, "none")) {
      throw Error(unknownName("button", word, kButtonNames));
    }
  }
  return buttons;
}

State stateIn(std::string_view text) {
  // In the order of State.
  constexpr std::array<std::string_view, kStateCount> kParticiples{"idling",    "walking",  "braking", "falling",
                                                                   "crouching", "crawling", "dashing", "backflipping",
                                                                   "gliding",   "spinning", "diving",  "stomping"};
  if (const std::optional<std::size_t> index = findName(kStateNames, text)) return static_cast<State>(*index);
  const std::string_view word = text.substr(0, text.find_last_not_of('.') + 1);
  std::string bare = lowercase(word.substr(word.find_last_of(".:/") + 1));  // without a namespace
  std::erase_if(bare, [](char c) { return c == '_' || c == '-' || c == ' '; });
  for (const std::string_view filler : {"state", "player", "state"}) {
    if (bare.ends_with(filler)) bare.resize(bare.size() - filler.size());
    if (bare.starts_with(filler)) bare.erase(0, filler.size());
  }
  for (const auto& names : {kStateNames, kParticiples}) {
    if (const std::optional<std::size_t> index = findName(names, bare)) return static_cast<State>(*index);
  }
  if (bare == "crouched") return State::crouch;
  if (bare == "airdive" || bare == "airdiving") return State::dive;
  return stateNamed(text.empty() ? "?" : printable(text));
}

}  // namespace locosim
