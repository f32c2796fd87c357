// The bytes of an input, and a place to keep those that cannot be read twice.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "io/files/paths.hpp"
#include "locosim/error.hpp"

namespace locosim {

/// Bytes put by for later, in memory while they are few and then in a temporary file. Throws Error if the disk fills.
class Spool {
 public:
  void append(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return inFile_ + recent_.size(); }
  /// Fills `buffer` unless the spool ends first, and returns how much it filled. Several threads may read at once.
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const;

 private:
  FileHandle file_;
  std::uint64_t inFile_ = 0;
  std::string recent_;
  mutable std::mutex reading_;
};

/// A file, a pipe or a text in memory, which can be read from any offset, more than once and by several threads. What
/// comes down a pipe is kept in a temporary file. Copies share the input. There may be any number, as few files stay
/// open.
class Source {
 public:
  /// "-" is standard input. Throws Error.
  static Source open(const std::string& path);
  /// As open, but the file does not count as an input: for a look at one that is to be replaced or edited.
  static Source inspect(const std::string& path);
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

/// Whether this process has opened that file as a Source, and so should not write over it unasked. Standard input
/// counts if it is redirected from a file, and "-" asks about standard output.
bool wasOpenedAsInput(const std::string& path);
/// Whether the file has been written since this process first opened it as a Source.
bool changedSinceRead(const std::string& path);

// Gives a place to the errors of readers that know none, such as parseStat.

/// Runs `read`, and has `place` refuse with any Error that it throws. A JsonValue, a JsonListener and Rows are
/// all places.
template <class Place, class Read>
auto readAt(const Place& place, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    place.refuse(error.what());
  }
}

}  // namespace locosim
