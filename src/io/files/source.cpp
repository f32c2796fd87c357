#include "io/files/source.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

struct OpenedInputs {
  std::mutex mutex;
  std::set<std::string> paths;
  bool standardInput = false;
};

OpenedInputs& openedInputs() {
  static OpenedInputs inputs;
  return inputs;
}

void noteOpened(const std::string& path) {
  OpenedInputs& inputs = openedInputs();
  const std::lock_guard lock(inputs.mutex);
  if (path != "-") {
    inputs.paths.insert(path);
    return;
  }
  if (inputs.standardInput) fail("standard input (-) is named twice; give one of the two as a file");
  inputs.standardInput = true;
}

}  // namespace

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

struct Source::Shared {
  std::string name;
  std::string bytes;
  std::mutex mutex;
  FileHandle file;
  std::optional<Spool> copy;  ///< Of what has been read from `file`, if that is a pipe.

  void requireNoFault(bool placed = true) const {
    if (!placed || std::ferror(file.get()) != 0) fail("{}: cannot read it: {}", name, lastSystemError());
  }

  std::size_t readPipe(std::uint64_t offset, std::span<char> buffer) {
    std::string block(std::size_t{1} << 16U, '\0');
    while (copy->size() < offset + buffer.size() && std::feof(file.get()) == 0) {
      copy->append({block.data(), std::fread(block.data(), 1, block.size(), file.get())});
      requireNoFault();
    }
    return copy->read(offset, buffer);
  }
};

Source Source::open(const std::string& path) {
  auto shared = std::make_shared<Shared>();
  shared->name = path == "-" ? "standard input" : printable(path);
  const PathKind kind = path == "-" ? PathKind::deviceOrPipe : kindOfPath(path);
  if (kind == PathKind::folder) fail("{}: this is a folder; name a file in it", shared->name);
  shared->file = path == "-" ? FileHandle(stdin) : openFile(path, "rb");
  if (!shared->file) fail("{}: cannot open it: {}; check the path", shared->name, lastSystemError());
  if (kind == PathKind::deviceOrPipe) shared->copy.emplace();
  noteOpened(path);
  return Source(std::move(shared));
}

Source Source::inMemory(std::string name, std::string bytes) {
  auto shared = std::make_shared<Shared>();
  shared->name = std::move(name);
  shared->bytes = std::move(bytes);
  return Source(std::move(shared));
}

const std::string& Source::name() const { return shared_->name; }

std::size_t Source::read(std::uint64_t offset, std::span<char> buffer) const {
  Shared& input = *shared_;
  if (!input.file) return offset < input.bytes.size() ? input.bytes.copy(buffer.data(), buffer.size(), offset) : 0;
  const std::lock_guard lock(input.mutex);
  if (input.copy) return input.readPipe(offset, buffer);
  input.requireNoFault(seekTo(input.file.get(), offset));
  const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), input.file.get());
  input.requireNoFault();
  return count;
}

std::string Source::head(std::size_t count) const {
  std::string bytes(count, '\0');
  bytes.resize(read(0, bytes));
  return bytes;
}

void Source::requireWithinLimit() const {
  char probe = 0;
  if (read(kMaxFileBytes, {&probe, 1}) > 0) fail("{}: it is larger than the limit of 256 MiB; split it", name());
}

std::string Source::whole() const {
  requireWithinLimit();
  std::size_t enough = 8192;
  for (char probe = 0; read(enough, {&probe, 1}) > 0;) enough += enough / 4;
  return head(enough);
}

bool wasOpenedAsInput(const std::string& path) {
  OpenedInputs& inputs = openedInputs();
  const std::lock_guard lock(inputs.mutex);
  return std::any_of(inputs.paths.begin(), inputs.paths.end(),
                     [&](const std::string& opened) { return isSameFile(opened, path); });
}

}  // namespace locosim
