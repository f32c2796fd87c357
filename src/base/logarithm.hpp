// The C library's logarithm and exponential change their last bit from one machine to the next. These do not.
#pragma once

namespace locosim {

/// Within 1e-12. `value` must be above 0.
double naturalLog(double value);
/// Within one part in 10^12, for a `power` up to 700 in size.
double exponential(double power);

}  // namespace locosim
