#include "io/process.hpp"

#include <uv.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <span>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/places.hpp"

namespace locosim {
namespace {

constexpr std::size_t kLongestChildLine = std::size_t{1} << 20U;

/// Ends with null, as a C library wants.
std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(std::map<std::string, std::string> values) {
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  for (const uv_env_item_t& item : std::span(items, static_cast<std::size_t>(count)))
    values.emplace(item.name, item.value);
  uv_os_free_environ(items, count);
  std::vector<std::string> entries;
  for (const auto& [name, value] : values) entries.push_back(name + '=' + value);
  return entries;
}

}  // namespace

struct ChildProcess::Handles {
  uv_loop_t loop{};
  uv_process_t process{};
  uv_pipe_t input{};
  uv_pipe_t output{};
  uv_timer_t timer{};
  bool isRunning = false;
  bool isReadable = false;
  std::array<char, std::size_t{1} << 16U> block{};
  std::string unread;
  std::size_t taken = 0;  ///< Of `unread`.

  Handles() {
    uv_loop_init(&loop);
    loop.data = this;
    uv_pipe_init(&loop, &input, 0);
    uv_pipe_init(&loop, &output, 0);
    uv_timer_init(&loop, &timer);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  ~Handles() {
    if (isRunning) uv_process_kill(&process, SIGKILL);
    uv_read_stop(streamOf(output));
    while (isRunning) uv_run(&loop, UV_RUN_ONCE);
    uv_walk(
        &loop, [](uv_handle_t* handle, void* /*unused*/) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  static uv_stream_t* streamOf(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }
  static Handles& of(const uv_loop_t* owner) { return *static_cast<Handles*>(owner->data); }

  static void lend(uv_handle_t* handle, std::size_t /*wanted*/, uv_buf_t* buffer) {
    auto& room = of(handle->loop).block;
    *buffer = uv_buf_init(room.data(), static_cast<unsigned>(room.size()));
  }

  static void take(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
    Handles& self = of(stream->loop);
    if (size < 0) self.isReadable = false;
    if (size > 0) self.unread.append(buffer->base, static_cast<std::size_t>(size));
  }
};

ChildProcess::ChildProcess(const std::string& program, const std::vector<std::string>& arguments,
                           const std::map<std::string, std::string>& changes)
    : handles_(std::make_unique<Handles>()) {
  std::vector<std::string> words{resolvedPath(program)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> environment = environmentWith(changes);
  std::vector<char*> wordPointers = pointersTo(words);
  std::vector<char*> environmentPointers = pointersTo(environment);

  std::array<uv_file, 2> ends{};
  int status = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0);
  if (status == 0) {
    std::array<uv_stdio_container_t, 3> streams{};
    streams[0].flags = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE);
    streams[0].data.stream = Handles::streamOf(handles_->input);
    streams[1].flags = UV_INHERIT_FD;
    streams[1].data.fd = ends[1];
    streams[2] = streams[1];
    uv_process_options_t options{};
    options.exit_cb = [](uv_process_t* process, std::int64_t, int) { Handles::of(process->loop).isRunning = false; };
    options.file = words.front().c_str();
    options.args = wordPointers.data();
    options.env = environmentPointers.data();
    options.stdio_count = static_cast<int>(streams.size());
    options.stdio = streams.data();
    status = uv_spawn(&handles_->loop, &handles_->process, &options);
    uv_fs_t closing;
    uv_fs_close(nullptr, &closing, ends[1], nullptr);
    uv_pipe_open(&handles_->output, ends[0]);
  }
  if (status != 0) fail("{}: it cannot be started: {}", printable(program), uv_strerror(status));
  handles_->isRunning = handles_->isReadable = true;
  uv_read_start(Handles::streamOf(handles_->output), Handles::lend, Handles::take);
}

ChildProcess::~ChildProcess() = default;

void ChildProcess::send(std::string text) {
  struct Sending {
    uv_write_t request;
    std::string text;
  };
  auto* sending = new Sending{{}, std::move(text)};
  sending->request.data = sending;
  const uv_buf_t buffer = uv_buf_init(sending->text.data(), static_cast<unsigned>(sending->text.size()));
  const uv_write_cb done = [](uv_write_t* request, int /*status*/) { delete static_cast<Sending*>(request->data); };
  if (uv_write(&sending->request, Handles::streamOf(handles_->input), &buffer, 1, done) != 0) delete sending;
}

std::optional<std::string> ChildProcess::readLine(Deadline deadline) {
  Handles& child = *handles_;
  while (true) {
    const std::size_t end = std::min(child.unread.find('\n', child.taken), child.taken + kLongestChildLine);
    if (end < child.unread.size()) {
      const std::size_t begins = std::exchange(child.taken, end + 1);
      return child.unread.substr(begins, end - begins);
    }
    child.unread.erase(0, std::exchange(child.taken, 0));
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (hasEnded() || left.count() <= 0) return std::nullopt;
    uv_update_time(&child.loop);
    uv_timer_start(
        &child.timer, [](uv_timer_t* /*timer*/) {}, static_cast<std::uint64_t>(left.count()), 1);
    uv_run(&child.loop, UV_RUN_ONCE);
    uv_timer_stop(&child.timer);
  }
}

bool ChildProcess::hasEnded() const { return !handles_->isReadable; }

std::string environmentValue(const char* name) {
  std::array<char, 32768> value{};  // the most that Windows allows
  std::size_t size = value.size();
  return uv_os_getenv(name, value.data(), &size) == 0 ? std::string(value.data(), size) : "";
}

int processId() { return uv_os_getpid(); }

}  // namespace locosim
