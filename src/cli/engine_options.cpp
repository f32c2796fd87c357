#include "cli/engine_options.hpp"

#include "base/parallel.hpp"

namespace locosim {

Option threadsOption() {
  return {"--threads", "N", "How many threads to use; all cores unless given. The result is the same"};
}

Option isaOption() {
  return {"--isa", "NAME", "avx512, avx2, sse2, neon or scalar; the fastest here unless given. The result is the same"};
}

Option seedOption() { return {"--seed", "N", "Seeds the random choices; 1 unless given"}; }

unsigned threadsFrom(const Arguments& arguments) {
  return static_cast<unsigned>(arguments.count("--threads", 1, kMaxThreads).value_or(availableThreads()));
}

const Kernel& kernelFrom(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.text("--isa");
  return name ? *readOption("--isa", *name, [&] { return &kernelNamed(*name); }) : bestKernel();
}

std::uint64_t seedFrom(const Arguments& arguments) {
  constexpr double kLargestExactSeed = 9e15;
  return arguments.count("--seed", 0, kLargestExactSeed).value_or(1);
}

}  // namespace locosim
