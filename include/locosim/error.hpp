#pragma once

#include <stdexcept>

namespace locosim {

/// Bad input, or a file that cannot be read or written. The message names the place and the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace locosim
