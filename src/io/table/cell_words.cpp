#include "io/table/cell_words.hpp"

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

std::optional<State> stateIn(std::string_view text) {
  if (const std::optional<std::size_t> index = findName(kStateNames, text)) return static_cast<State>(*index);
  text.remove_prefix(text.rfind('.') + 1);  // a namespace
  for (const std::string_view suffix : {"State", "Player"}) {
    if (text.ends_with(suffix)) text.remove_suffix(suffix.size());
  }
  if (const std::optional<std::size_t> index = findName(kStateNames, text)) return static_cast<State>(*index);
  if (sameName(text, "crawling")) return State::crawl;
  if (sameName(text, "gliding")) return State::glide;
  if (sameName(text, "airDive")) return State::dive;
  return std::nullopt;
}

}  // namespace locosim
