// Where a test changes its answer, for one that changes it only once.
#pragma once

namespace locosim {

/// Halves the way from `yes`, where `holds` is taken to be true, to `no`, where it is taken to be false, until they are
/// `precision` apart. Either may be the larger, and neither is tried. Returns the last value that holds.
template <class Number, class Holds>
Number bisect(Number yes, Number no, Number precision, Holds holds) {
  while (no - yes > precision || yes - no > precision) {
    const Number middle = (yes + no) / 2;
    (holds(middle) ? yes : no) = middle;
  }
  return yes;
}

}  // namespace locosim
