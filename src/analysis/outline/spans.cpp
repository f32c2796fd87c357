#include "analysis/outline/spans.hpp"

#include <algorithm>
#include <utility>

namespace locosim {

void Spans::add(Span span) {
  constexpr std::size_t kMostSpans = 200;
  constexpr double kLeastSlack = 1e-4;
  append(span);
  while (spans_.size() > kMostSpans) {
    slack_ = std::max(2 * slack_, kLeastSlack);
    for (const Span& old : std::exchange(spans_, {})) append(old);
  }
}

void Spans::append(Span span) {
  if (!spans_.empty() && span.from - spans_.back().to <= slack_) {
    spans_.back().to = span.to;
  } else {
    spans_.push_back(span);
  }
}

}  // namespace locosim
