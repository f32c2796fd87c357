// The bytes of an input.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace locosim {

/// A file, a pipe or a text in memory, which can be read from any offset, more than once and by several threads. What
/// comes down a pipe is kept in a temporary file. Copies share the input.
class Source {
 public:
  /// "-" is standard input. Throws Error.
  static Source open(const std::string& path);
  static Source inMemory(std::string name, std::string bytes);

  /// For messages.
  [[nodiscard]] const std::string& name() const;
  /// Fills `buffer` unless the input ends first, and returns how much it filled.
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const;
  /// The first `count` bytes, or all if there are fewer.
  [[nodiscard]] std::string head(std::size_t count) const;
  /// Throws Error beyond kMaxFileBytes.
  void requireWithinLimit() const;
  /// All of it, within that limit.
  [[nodiscard]] std::string whole() const;

 private:
  struct Shared;
  explicit Source(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}
  std::shared_ptr<Shared> shared_;
};

/// Whether this process has opened that file as a Source, and so should not write over it unasked.
bool wasOpenedAsInput(const std::string& path);

}  // namespace locosim
