#include "model/explanation.hpp"

#include <algorithm>

namespace locosim {

void Explanation::add(std::string_view topic, std::string_view words, std::initializer_list<Term> terms,
                      std::optional<bool> holds, std::optional<Relation> relation) {
  Remark remark{topic, words, terms, holds, relation};
  for (Term& term : remark.terms) {
    for (const StatId stat : stats_->ids()) {
      if (term.place == stats_->values() + stat.index()) read(*(term.stat = stat));
    }
    term.place = nullptr;
  }
  if (std::ranges::count(remarks_, remark) == 0) remarks_.push_back(std::move(remark));
}

void Explanation::read(StatId stat) {
  if (std::ranges::count(read_, stat) == 0) read_.push_back(stat);
}

}  // namespace locosim
