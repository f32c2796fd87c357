// When something held, such as a state or a button, in bounded memory.
#pragma once

#include <vector>

namespace locosim {

struct Span {
  double from;
  double to;
};

/// Once there are too many spans to draw, the nearest are joined. None is ever dropped, however short.
class Spans {
 public:
  /// In the order of time.
  void add(Span span);

  [[nodiscard]] const std::vector<Span>& all() const { return spans_; }
  /// Whether some now cover time in which it did not hold.
  [[nodiscard]] bool joined() const { return slack_ > 0; }

 private:
  void append(Span span);

  std::vector<Span> spans_;
  double slack_ = 0;
};

}  // namespace locosim
