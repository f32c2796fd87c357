#include "io/frames/run_writer.hpp"

#include <cstring>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"
#include "io/json/document.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

enum class Syntax { csv, json };

/// Formats rows. Many cells equal the one above, so each column keeps its last text.
class RowFormatter {
 public:
  RowFormatter(const RunStyle& style, Syntax syntax) : decimals_(style.decimals), syntax_(syntax) {
    for (const Column* column : style.columns) {
      Cell& cell = cells_.emplace_back(Cell{column});
      std::string lead = cells_.size() > 1 ? "," : "";
      if (syntax == Syntax::json) lead += jsonString(column->name) + ':';
      cell.leadLength = lead.copy(cell.text.data(), lead.size());
    }
    row_.resize(cells_.size() * kCellRoom + 1);
  }

  /// The cells, followed by `closer`. Valid until the next call.
  std::string_view row(const Frame& frame, std::span<const float> memory, char closer) {
    char* end = row_.data();
    for (Cell& cell : cells_) {
      const std::optional<std::size_t>& slot = cell.column->memorySlot;
      if (const double value = slot ? memory[*slot] : cell.column->get(frame); value != cell.value) {
        cell.value = value;
        const char* last = write(cell.text.data() + cell.leadLength, cell.column->kind, value);
        cell.length = static_cast<std::size_t>(last - cell.text.data());
      }
      // A copy of a fixed size is a single instruction.
      if (cell.length <= kShortCell) {
        std::memcpy(end, cell.text.data(), kShortCell);
      } else {
        std::memcpy(end, cell.text.data(), kCellRoom);
      }
      end += cell.length;
    }
    *end++ = closer;
    return {row_.data(), end};
  }

 private:
  static constexpr std::size_t kShortCell = 16;
  /// For a key and a number, or a key and all the buttons.
  static constexpr std::size_t kCellRoom = 48 + kMaxNumberLength;

  struct Cell {
    const Column* column;
    double value = std::numeric_limits<double>::quiet_NaN();
    std::size_t leadLength = 0;
    std::size_t length = 0;
    std::array<char, kCellRoom> text{};
  };

  char* write(char* out, ColumnKind kind, double value) const {
    const auto copy = [&](std::string_view text) { return out + text.copy(out, text.size()); };
    switch (kind) {
      case ColumnKind::count: return writeWhole(out, static_cast<unsigned long long>(value));
      case ColumnKind::seconds: return decimals_ ? writeFixed(out, value, *decimals_) : writeSeconds(out, value);
      case ColumnKind::number:
      case ColumnKind::angle:
        return decimals_ ? writeFixed(out, value, *decimals_) : writeFloat(out, static_cast<float>(value));
      case ColumnKind::flag:
        if (syntax_ == Syntax::json) return copy(value != 0 ? "true" : "false");
        return copy(value != 0 ? "1" : "0");
      default: return copy(syntax_ == Syntax::json ? '"' + wordsOf(kind, value) + '"' : wordsOf(kind, value));
    }
  }

  std::optional<int> decimals_;
  Syntax syntax_;
  std::vector<Cell> cells_;
  std::string row_;
};

std::string transitionJson(const Frame& frame, std::optional<int> decimals) {
  return fmt::format(R"({{"frame":{},"time":{},"from":"{}","to":"{}","reason":"{}"}})", frame.number,
                     decimals ? fixedText(frame.input.endTime, *decimals) : secondsText(frame.input.endTime),
                     nameOf(frame.previousState), nameOf(frame.state), nameOf(frame.reason));
}

}  // namespace

void writeRunCsv(FrameStream& frames, const RunStyle& style, Output& output) {
  if (style.header) output.write(join(namesIn(style.columns), ",") + '\n');
  RowFormatter formatter(style, Syntax::csv);
  while (const Frame* frame = frames.next()) output.write(formatter.row(*frame, frames.memory(), '\n'));
}

void writeRunJson(FrameStream& frames, const Stats& stats, const RunStyle& style, Output& output) {
  JsonWriter preset;
  preset.beginObject(Layout::oneLine);
  if (&stats.controller() != &defaultController()) preset.key("controller").text(stats.description().name);
  Stats settings = stats;
  // A script's own stat keeps its name.
  if (stats.find("fixedFps")) settings.fixedFps.reset();
  if (stats.find("tileSize")) settings.tileSize.reset();
  writeSettings(preset, settings, Stats());
  std::vector<StatId> changed = statsThatDiffer(stats, Stats(stats.controller()));
  std::erase_if(changed, [&](StatId stat) { return stat->is(trait::onSlopes) && stats.slope() == 0; });
  writeStats(preset, stats, changed);
  output.write(fmt::format("{{\n\"version\": {},\n\"preset\": {},\n\"frames\": [", kFormatVersion,
                           trimmed(preset.end().result())));

  RowFormatter formatter(style, Syntax::json);
  Spool transitions;
  std::string_view opener = "\n{";
  while (const Frame* frame = frames.next()) {
    output.write(std::exchange(opener, ",\n{"));
    output.write(formatter.row(*frame, frames.memory(), '}'));
    if (frame->state == frame->previousState) continue;
    transitions.append(transitions.size() == 0 ? "\n" : ",\n");
    transitions.append(transitionJson(*frame, style.decimals));
  }

  output.write("\n],\n\"transitions\": [");
  std::string block(std::min<std::uint64_t>(transitions.size(), 1U << 16U), '\0');
  for (std::uint64_t offset = 0; offset < transitions.size(); offset += block.size()) {
    output.write({block.data(), transitions.read(offset, block)});
  }
  output.write("\n]\n}\n");
}

}  // namespace locosim
