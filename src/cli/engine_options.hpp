// --threads, --isa and --seed, the same in every command.
#pragma once

#include "cli/command.hpp"
#include "sim/kernels/kernel.hpp"

namespace locosim {

Option threadsOption();
Option isaOption();
Option seedOption();

unsigned threadsFrom(const Arguments& arguments);
const Kernel& kernelFrom(const Arguments& arguments);
std::uint64_t seedFrom(const Arguments& arguments);

}  // namespace locosim
