#include "io/frames/json_rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"
#include "io/frames/cells.hpp"
#include "io/json/document.hpp"
#include "io/stat_values.hpp"
#include "model/controller.hpp"
#include "sim/measure/columns.hpp"

namespace locosim {
namespace {

using RowHead = std::array<std::uint32_t, 2>;

template <class Value>
void appendBytes(Spool& spool, const Value& value) {
  spool.append({reinterpret_cast<const char*>(&value), sizeof value});
}

class RunSniffer final : public JsonListener {
 public:
  struct Verdict {
    JsonContent content;
  };

  void key(std::string_view name) override {
    if (depth_ == 1 && sameName(name, "steps")) throw Verdict{JsonContent::trace};
    atFrames_ = depth_ == 1 && name == "frames";
  }
  void scalar(JsonKind /*kind*/, std::string_view /*text*/) override { atFrames_ = false; }
  void open(JsonKind kind) override {
    if (depth_++ == 0 ? kind == JsonKind::array : atFrames_)
      throw Verdict{kind == JsonKind::array ? JsonContent::run : JsonContent::other};
  }
  void close() override { --depth_; }

 private:
  int depth_ = 0;
  bool atFrames_ = false;
};

}  // namespace

/// Depth 1 is inside the top object, 2 inside one of its parts, and 3 inside a frame or a transition.
class JsonRun::Reader final : public JsonListener {
 public:
  explicit Reader(JsonRun& run) : run_(run) {}

  [[nodiscard]] bool foundFrames() const { return foundFrames_; }

  void key(std::string_view name) override {
    if (depth_ == 1) part_ = partNamed(name);
    if (depth_ <= 3) key_ = name;
  }

  void scalar(JsonKind /*kind*/, std::string_view text) override {
    if (depth_ == 1 && sameName(key_, kVersionKey.name)) readAt(*this, [&] { requireKnownVersion(text); });
    if (depth_ == 2 && part_ == Part::preset) setStat(text);
    if (depth_ == 2 && isList(part_)) refuse("each item of this list must be an object, in { }");
    if (depth_ == 3 && part_ == Part::frames) setCell(text);
    if (depth_ == 3 && part_ == Part::transitions) setTransitionKey(text);
  }

  void open(JsonKind kind) override {
    if (depth_ == 0 && kind == JsonKind::array) {
      part_ = Part::frames;
      depth_ = 1;
    }
    if (depth_ == 1) begin(kind);
    if (depth_ >= 2 && (depth_ == 3 || part_ == Part::preset || kind == JsonKind::array)) scalar(kind, "[...]");
    if (++depth_ != 3) return;
    rowLine_ = line();
    nextCell_ = 0;
    std::fill(cells_.begin(), cells_.end(), std::nullopt);
    transition_ = {};
    transitionKeys_ = 0;
  }

  void close() override {
    if (depth_-- != 3) return;
    if (part_ == Part::frames) endFrame();
    if (part_ != Part::transitions) return;
    if (transitionKeys_ != 0b1111)
      refuse(R"(a transition needs a "frame" number, the states "from" and "to", and a "reason")");
    appendBytes(run_.transitions_, transition_);
  }

 private:
  enum class Part { other, preset, frames, transitions };
  static bool isList(Part part) { return part == Part::frames || part == Part::transitions; }

  Part partNamed(std::string_view name) {
    const Part part = sameName(name, "preset")        ? Part::preset
                      : sameName(name, "frames")      ? Part::frames
                      : sameName(name, "transitions") ? Part::transitions
                                                      : Part::other;
    if (part != Part::other && std::exchange(seen_.at(static_cast<std::size_t>(part)), true)) {
      refuse(fmt::format("{} is given twice; remove one", inQuotes(name)));
    }
    return part;
  }

  void begin(JsonKind kind) {
    if (isList(part_) != (kind == JsonKind::array)) part_ = Part::other;
    if (part_ == Part::preset) run_.preset_.emplace();
    foundFrames_ = foundFrames_ || part_ == Part::frames;
    run_.listsTransitions_ = run_.listsTransitions_ || part_ == Part::transitions;
  }

  void setStat(std::string_view text) {
    if (sameName(key_, "controller")) {
      const Controller* controller = findController(text);
      run_.preset_ = controller != nullptr ? std::optional(Stats(*controller)) : std::nullopt;
    }
    if (takesSetting(text) || !run_.preset_ || sameName(key_, "controller")) return;
    Stats& stats = *run_.preset_;
    // A user's script may have changed since.
    if (!stats.description().path.empty() && !stats.find(key_)) return;
    readAt(*this, [&] {
      const StatId stat = statNamed(stats, key_);
      stats[stat] = parseStat(stat, text);
    });
  }

  bool takesSetting(std::string_view text) {
    const bool isRate = key_ == "fixedFps";
    std::optional<Stats>& stats = run_.preset_;
    if ((!isRate && key_ != "tileSize") || (stats && stats->find(key_))) return false;
    const std::optional<double> value = parseNumber(text);
    if (!value || !(isRate ? kFpsBounds : kTileSizeBounds).contain(*value)) return false;
    if (!isRate) run_.units_ = {true, static_cast<float>(*value)};
    if (stats && isRate) stats->fixedFps = value;
    if (stats && !isRate) stats->tileSize = static_cast<float>(*value);
    return true;
  }

  void setCell(std::string_view text) {
    constexpr std::size_t kMostKeys = 1000;
    std::vector<std::string>& header = run_.header_;
    std::size_t place = nextCell_;
    if (place >= header.size() || header[place] != key_) {
      const auto isKey = [&](const std::string& name) { return sameName(name, key_); };
      place = static_cast<std::size_t>(std::ranges::find_if(header, isKey) - header.begin());
    }
    if (place == header.size() && run_.rows_.size() > 0) {
      if (findColumn(key_) != nullptr)
        refuse(fmt::format("this frame has {}, which the first lacks; give every frame the same keys", key_));
      return;
    }
    if (place == header.size()) {
      if (place == kMostKeys) refuse("this has too many keys to be a run's frame");
      header.push_back(key_);
      cells_.emplace_back();
      run_.headerLine_ = rowLine_;
    }
    if (cells_[place] && findColumn(key_) != nullptr) refuse(fmt::format("{} is given twice; remove one", key_));
    std::string& cell = cells_[place].emplace(trimmed(text));
    std::ranges::replace(cell, '\0', ' ');
    nextCell_ = place + 1;
  }

  void endFrame() {
    row_.clear();
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (!cells_[i] && findColumn(run_.header_[i]) != nullptr) {
        refuse(
            fmt::format("this frame lacks {}, which the first has; give every frame the same keys", run_.header_[i]));
      }
      row_.append(cells_[i].value_or("")).push_back('\0');
    }
    if (row_.size() > kMaxRecordBytes)
      refuse("this frame is longer than the limit of 1 MiB; remove what is not a column");
    appendBytes(run_.rows_, RowHead{rowLine_, static_cast<std::uint32_t>(row_.size())});
    run_.rows_.append(row_);
  }

  void setTransitionKey(std::string_view text) {
    constexpr std::array<std::string_view, 4> kKeys{"frame", "from", "to", "reason"};
    static const std::vector<std::string_view> kReasons = namesIn(kReasonTable);
    const std::optional<std::size_t> key = findName(kKeys, key_);
    if (!key) return;
    transitionKeys_ |= 1U << *key;
    readAt(*this, [&] {
      if (*key == 0) transition_.frame = static_cast<std::uint64_t>(numberWithin("frame", text, {0, 1e15, true}));
      if (*key == 1 || *key == 2) (*key == 1 ? transition_.from : transition_.to) = stateIn(text);
      if (*key != 3) return;
      const std::optional<std::size_t> reason = findName(kReasons, text);
      if (!reason) throw Error(unknownName("reason", text, kReasons));
      transition_.reason = static_cast<Reason>(*reason);
    });
  }

  JsonRun& run_;
  int depth_ = 0;
  Part part_ = Part::other;
  std::array<bool, 4> seen_{};
  bool foundFrames_ = false;
  std::string key_;
  std::vector<std::optional<std::string>> cells_;
  std::size_t nextCell_ = 0;
  std::uint32_t rowLine_ = 1;
  std::string row_;
  ListedTransition transition_;
  unsigned transitionKeys_ = 0;
};

class JsonRun::SpooledRows final : public Rows {
 public:
  explicit SpooledRows(const JsonRun& run) : Rows(run.source_), spool_(run.rows_), line_(run.headerLine_) {
    header_ = run.header_;
  }

  bool next() override {
    if (offset_ == spool_.size()) return false;
    RowHead head{};
    std::memcpy(head.data(), take(sizeof head).data(), sizeof head);
    line_ = head[0];
    cells_.clear();
    for (std::string_view rest = take(head[1]); !rest.empty(); rest.remove_prefix(cells_.back().size() + 1)) {
      cells_.emplace_back(rest.data());
    }
    return true;
  }

  [[nodiscard]] std::string_view cell(std::size_t column) const override { return cells_[column]; }
  [[nodiscard]] std::uint64_t line() const override { return line_; }

 private:
  std::string_view take(std::size_t count) {
    constexpr std::size_t kBlock = std::size_t{1} << 16U;
    if (offset_ + count > blockAt_ + block_.size()) {
      block_.resize(std::max(count, kBlock));
      block_.resize(spool_.read(blockAt_ = offset_, block_));
    }
    offset_ += count;
    return std::string_view(block_).substr(offset_ - count - blockAt_, count);
  }

  const Spool& spool_;
  std::uint64_t line_;
  std::uint64_t offset_ = 0;
  std::uint64_t blockAt_ = 0;
  std::string block_;
  std::vector<std::string_view> cells_;
};

JsonRun::JsonRun(const Source& source) : source_(source) {
  Reader reader(*this);
  reader.parse(source);
  if (!reader.foundFrames()) {
    fail("{}:1: this is not a saved run: it has no list of \"frames\"; `locosim run -o FILE` writes one",
         source.name());
  }
}

std::unique_ptr<Rows> JsonRun::rows() const { return std::make_unique<SpooledRows>(*this); }

std::optional<ListedTransition> JsonRun::transition(std::uint64_t index) const {
  ListedTransition listed;
  const bool found = transitions_.read(index * sizeof listed, {reinterpret_cast<char*>(&listed), sizeof listed}) > 0;
  return found ? std::optional(listed) : std::nullopt;
}

JsonContent contentOf(const Source& json) {
  try {
    RunSniffer().parse(json);
  } catch (const RunSniffer::Verdict& verdict) {
    return verdict.content;
  } catch (const Error&) {
    return JsonContent::other;  // the file's reader explains it
  }
  return JsonContent::other;
}

}  // namespace locosim
