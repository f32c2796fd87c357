#include "io/files/spool.hpp"

#include "base/compose.hpp"

namespace locosim {

void Spool::append(std::string_view bytes) {
  constexpr std::size_t kKeptInMemory = std::size_t{1} << 20U;
  recent_ += bytes;
  if (recent_.size() < kKeptInMemory) return;
  if (!file_) file_ = openScratchFile();
  if (!seekTo(file_.get(), inFile_) || std::fwrite(recent_.data(), 1, recent_.size(), file_.get()) != recent_.size() ||
      std::fflush(file_.get()) != 0) {
    fail("cannot write a temporary file: {}; free some space, or set TMPDIR to another folder", lastSystemError());
  }
  inFile_ += recent_.size();
  recent_.clear();
}

std::size_t Spool::read(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t filled = 0;
  if (offset < inFile_) {
    const std::lock_guard lock(reading_);
    filled = std::min<std::uint64_t>(buffer.size(), inFile_ - offset);
    if (!seekTo(file_.get(), offset) || std::fread(buffer.data(), 1, filled, file_.get()) != filled) {
      fail("cannot read a temporary file back: {}", lastSystemError());
    }
  }
  if (filled == buffer.size() || offset >= size()) return filled;
  return filled + recent_.copy(buffer.data() + filled, buffer.size() - filled, offset + filled - inFile_);
}

}  // namespace locosim
