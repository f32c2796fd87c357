#include "command/console.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>

#include "base/format.hpp"
#include "io/files/output.hpp"
#include "io/process.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// This one needs windows.h before it.
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace locosim {
namespace {

void onInterrupt(int signal) {
  discardDrafts();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

/// A signal that the parent chose to ignore, as nohup does, stays ignored.
void cleanUpOn(int signal) {
  if (std::signal(signal, onInterrupt) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
}

constexpr const char* kClearLine = "\r\x1B[K";

}  // namespace

#ifdef _WIN32

std::vector<std::string> startProcess(int /*count*/, char** /*arguments*/) {
  onGarbledOutput(note);
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  // The code page belongs to the console, and would stay changed for the programs that follow.
  static const UINT kUsersCodePage = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(kUsersCodePage); });
  cleanUpOn(SIGINT);
  cleanUpOn(SIGBREAK);

  // main's own arguments have lost whatever the system's code page lacks.
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, nullptr, 0, nullptr, nullptr);
    std::string& word = words.emplace_back(static_cast<std::size_t>(size), '\0');
    WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, word.data(), size, nullptr, nullptr);
    word.pop_back();
  }
  LocalFree(wide);
  return words;
}

bool isTerminal(std::FILE* stream) {
  HANDLE handle = GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0 && SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

#else

std::vector<std::string> startProcess(int count, char** arguments) {
  onGarbledOutput(note);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) cleanUpOn(signal);
  // Failed writes are then reported like any other.
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
  return {arguments + (count > 0 ? 1 : 0), arguments + count};
}

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

#endif

bool wantsColour(std::FILE* stream) {
  return isTerminal(stream) && environmentValue("NO_COLOR").empty() && environmentValue("TERM") != "dumb";
}

void writeToStandardError(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

void note(const std::string& remark) { writeToStandardError("locosim: " + remark + '\n'); }

Progress::Progress(std::uint64_t total, bool wanted, std::string things)
    : total_(total), enabled_(wanted && total > 0 && isTerminal(stderr)), things_(std::move(things)) {}

Progress::~Progress() {
  if (drawn_ != started_) writeToStandardError(kClearLine);
}

void Progress::advance(std::uint64_t count) {
  constexpr std::chrono::milliseconds kInterval(200);
  constexpr std::uint64_t kWidth = 24;
  done_ = std::min(done_ + count, total_);
  if (!enabled_ || done_ == 0 || Clock::now() - drawn_ < kInterval) return;
  drawn_ = Clock::now();
  const double rate = static_cast<double>(done_) / std::chrono::duration<double>(drawn_ - started_).count();
  const auto left = std::llround(static_cast<double>(total_ - done_) / rate);
  writeToStandardError(fmt::format("{}[{:<{}}] {:3}%  {:.{}f} {}/s  {}:{:02} left", kClearLine,
                                   std::string(done_ * kWidth / total_, '#'), kWidth, done_ * 100 / total_, rate,
                                   rate < 10 ? 1 : 0, things_, left / 60, left % 60));
}

}  // namespace locosim
