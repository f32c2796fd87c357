#include "io/files/source.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"
#include "io/files/places.hpp"

namespace locosim {
namespace {

struct OpenedInputs {
  std::mutex mutex;
  std::map<std::string, std::string> editions;  ///< When first read, by resolved path.
  std::map<std::string, std::string> paths;     ///< By place, which finds a file under another hard link.
  std::optional<std::string> standardInput;     ///< Its place.
};

OpenedInputs& openedInputs() {
  static OpenedInputs inputs;
  return inputs;
}

void noteOpened(const std::string& path) {
  OpenedInputs& inputs = openedInputs();
  const std::lock_guard lock(inputs.mutex);
  if (path != "-") {
    const std::string resolved = resolvedPath(path);
    inputs.editions.emplace(resolved, editionOf(path));
    inputs.paths[placeOf(path)] = resolved;
    return;
  }
  if (inputs.standardInput) fail("standard input (-) is named twice; give one of the two as a file");
  inputs.standardInput = placeOf(stdin);
}

/// The first few files stay open, and so can be read though they are moved. Any more are opened for each read.
constexpr int kMostFilesHeld = 16;
std::atomic<int> filesHeld;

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

  std::string path;  ///< Empty unless it is a plain file.
  std::string place;

  Shared() = default;
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() {
    if (file && !path.empty()) --filesHeld;
  }

  void requireNoFault(std::FILE* stream, bool placed = true) const {
    if (!placed || std::ferror(stream) != 0) fail("{}: cannot read it: {}", name, lastSystemError());
  }

  std::size_t readFile(std::uint64_t offset, std::span<char> buffer) const {
    const FileHandle reopened = file ? nullptr : openFile(path, "rb");
    std::FILE* stream = file ? file.get() : reopened.get();
    requireNoFault(stream, stream != nullptr && seekTo(stream, offset));
    if (reopened && placeOf(stream) != place) fail("{}: it was replaced while being read; try again", name);
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stream);
    requireNoFault(stream);
    return count;
  }

  std::size_t readPipe(std::uint64_t offset, std::span<char> buffer) {
    std::string block(std::size_t{1} << 16U, '\0');
    while (copy->size() < offset + buffer.size() && std::feof(file.get()) == 0) {
      copy->append({block.data(), std::fread(block.data(), 1, block.size(), file.get())});
      requireNoFault(file.get());
    }
    return copy->read(offset, buffer);
  }
};

Source Source::open(const std::string& path) {
  Source source = inspect(path);
  noteOpened(path);
  return source;
}

Source Source::inspect(const std::string& path) {
  auto shared = std::make_shared<Shared>();
  shared->name = path == "-" ? "standard input" : printable(path);
  const PathKind kind = path == "-" ? PathKind::deviceOrPipe : kindOfPath(path);
  if (kind == PathKind::folder) fail("{}: this is a folder; name a file in it", shared->name);
  shared->file = path == "-" ? FileHandle(stdin) : openFile(path, "rb");
  if (!shared->file) fail("{}: cannot open it: {}; check the path", shared->name, lastSystemError());
  if (kind == PathKind::deviceOrPipe) {
    shared->copy.emplace();
  } else {
    shared->path = resolvedPath(path);
    shared->place = placeOf(shared->file.get());
    if (++filesHeld > kMostFilesHeld) {
      --filesHeld;
      shared->file.reset();
    }
  }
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
  if (!input.file && input.path.empty())
    return offset < input.bytes.size() ? input.bytes.copy(buffer.data(), buffer.size(), offset) : 0;
  const std::lock_guard lock(input.mutex);
  return input.copy ? input.readPipe(offset, buffer) : input.readFile(offset, buffer);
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
  const std::string place = path == "-" ? placeOf(stdout) : placeOf(path);
  if (place.empty()) return false;
  OpenedInputs& inputs = openedInputs();
  const std::lock_guard lock(inputs.mutex);
  if (place == inputs.standardInput || (path != "-" && inputs.editions.contains(resolvedPath(path)))) return true;
  // A new file may be given the place of one that has gone.
  const auto found = inputs.paths.find(place);
  return found != inputs.paths.end() && placeOf(found->second) == place;
}

bool changedSinceRead(const std::string& path) {
  OpenedInputs& inputs = openedInputs();
  const std::lock_guard lock(inputs.mutex);
  const auto found = inputs.editions.find(resolvedPath(path));
  return found != inputs.editions.end() && found->second != editionOf(path);
}

}  // namespace locosim
