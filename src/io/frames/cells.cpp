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
  std::string_view bare = text.substr(text.rfind('.') + 1);  // without a namespace
  for (const std::string_view suffix : {"State", "Player"}) {
    if (bare.ends_with(suffix)) bare.remove_suffix(suffix.size());
  }
  if (const std::optional<std::size_t> index = findName(kStateNames, bare)) return static_cast<State>(*index);
  if (sameName(bare, "crawling")) return State::crawl;
  if (sameName(bare, "gliding")) return State::glide;
  if (sameName(bare, "airDive")) return State::dive;
  return stateNamed(text.empty() ? "?" : printable(text));
}

}  // namespace locosim
