#pragma once

#include <cstdint>
#include <mutex>
#include <span>

#include "io/files/paths.hpp"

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

}  // namespace locosim
