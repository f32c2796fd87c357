#include "sim/kernels/kernel.hpp"

#include "base/compose.hpp"
#include "base/words.hpp"

#if defined(LOCOSIM_X86_KERNELS) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace locosim {
namespace {

#ifdef LOCOSIM_X86_KERNELS
// These ask the operating system too, which must save the wide registers. xsimd 8 asks only the processor.
#ifdef _MSC_VER
bool supports(unsigned featureBits, unsigned savedRegisters) {
  constexpr int kSavesRegisters = 1 << 27;
  std::array<int, 4> basic{};
  std::array<int, 4> extended{};
  __cpuidex(basic.data(), 1, 0);
  if ((basic[2] & kSavesRegisters) == 0 || (_xgetbv(0) & savedRegisters) != savedRegisters) return false;
  __cpuidex(extended.data(), 7, 0);
  return (static_cast<unsigned>(extended[1]) & featureBits) == featureBits;
}
bool hasAvx2() { return supports(1U << 5U, 0x06); }
bool hasAvx512() { return supports(0xD0030000U, 0xE6); }
#else
bool hasAvx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"); }
bool hasAvx512() {
  return hasAvx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq");
}
#endif
#endif

std::vector<Kernel> detectKernels() {
  std::vector<Kernel> kernels;
#ifdef LOCOSIM_X86_KERNELS
  if (hasAvx512()) kernels.push_back({"avx512", playAvx512});
  if (hasAvx2()) kernels.push_back({"avx2", playAvx2});
  kernels.push_back({"sse2", playSse2});
#elif defined(LOCOSIM_ARM_KERNELS)
  kernels.push_back({"neon", playNeon});
#endif
  kernels.push_back({"scalar", playScalar});
  return kernels;
}

}  // namespace

const std::vector<Kernel>& availableKernels() {
  static const std::vector<Kernel> kernels = detectKernels();
  return kernels;
}

const Kernel& kernelNamed(std::string_view name) {
  const std::vector<std::string_view> names = namesIn(availableKernels());
  if (const std::optional<std::size_t> index = findName(names, name)) return availableKernels()[*index];
  fail("instruction set {} is not available here; choose from {}", inQuotes(name), join(names));
}

}  // namespace locosim
