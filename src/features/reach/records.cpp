// The sheet for programs: a record for each preset, rate, chain and rise.
#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/reach/sheet.hpp"
#include "io/json/writer.hpp"

namespace locosim::reaching {
namespace {

/// Hands over each record as the names and the JSON of its values.
template <class Take>
void forEachRecord(const Sheet& sheet, Take take) {
  for (const Jumper& jumper : sheet.jumpers) {
    const ReachQuestion& question = jumper.question;
    for (const ChainReach& reach : jumper.chains) {
      for (std::size_t i = 0; i < question.rises.size(); ++i) {
        const ReachPoint* point = reach.at(question.rises[i]);
        std::vector<std::string> values{doubleText(question.rises[i]),
                                        point != nullptr ? floatText(point->distance) : "null"};
        if (question.gap) {
          const int frames = reach.windows[i].frames;
          values.insert(values.end(), {doubleText(*question.gap), frames > 0 ? "true" : "false", std::to_string(frames),
                                       secondsText(frames / question.fps)});
        }
        take(jumper, chainText(reach.chain), values);
      }
    }
  }
}

/// After the preset, the rate and the moves. The last four come with a gap.
constexpr std::array<std::string_view, 6> kFigureKeys{"rise", "reach", "gap", "clears", "window_frames", "window"};

}  // namespace

std::string sheetCsv(const Sheet& sheet) {
  std::string csv =
      fmt::format("preset,fps,moves,{}\n", join(std::span(kFigureKeys).first(sheet.question().gap ? 6 : 2), ","));
  forEachRecord(sheet, [&](const Jumper& jumper, const std::string& moves, const std::vector<std::string>& values) {
    csv += fmt::format("{},{},{}", csvCell(jumper.preset), doubleText(jumper.question.fps), csvCell(moves));
    for (const std::string& value : values)
      csv += ',' + (value == "null" ? "" : value == "true" ? "1" : value == "false" ? "0" : value);
    csv += '\n';
  });
  return csv;
}

std::string sheetJson(const Sheet& sheet) {
  JsonWriter json;
  json.beginArray();
  forEachRecord(sheet, [&](const Jumper& jumper, const std::string& moves, const std::vector<std::string>& values) {
    json.beginObject(Layout::oneLine).key("preset").text(jumper.preset);
    json.key("fps").number(jumper.question.fps).key("moves").text(moves);
    for (std::size_t i = 0; i < values.size(); ++i) json.key(kFigureKeys.at(i)).raw(values[i]);
    json.end();
  });
  return json.end().result();
}

}  // namespace locosim::reaching
