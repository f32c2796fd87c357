// The rows of a run in JSON. A first quick pass finds "frames" and "transitions", which are then read side by side.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/json/scanner.hpp"
#include "io/json/writer.hpp"
#include "io/preset_file.hpp"
#include "io/read_at.hpp"
#include "io/saved/cells.hpp"
#include "io/saved/rows.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

/// The objects in a list.
class Items {
 public:
  explicit Items(JsonScanner start) : json(std::move(start)) { json.expect('['); }

  /// Enters the next; false after the last.
  bool next() {
    ended_ = ended_ || !json.nextItem(']', std::exchange(first_, false));
    if (!ended_) json.expect('{');
    return !ended_;
  }

  JsonScanner json;

 private:
  bool first_ = true;
  bool ended_ = false;
};

struct Parts {
  std::optional<JsonScanner> frames;
  std::optional<JsonScanner> transitions;
  std::optional<Stats> preset;
};

Stats readStats(JsonScanner& json) {
  const std::string name = json.place() + ": preset";
  const JsonDocument document(Source::inMemory(name, json.valueText()));
  LoadedPreset preset;
  applyStats(document.root(), preset);
  return preset.stats;
}

void readVersion(JsonScanner& json) {
  double version = 0;
  const std::string_view text = json.scalar();
  if (parseCell(ColumnKind::count, text, version) && version >= 1 && version <= kFormatVersion) return;
  json.refuse(compose("this is version {}, and this locosim reads up to version {}; upgrade locosim", inQuotes(text),
                      kFormatVersion));
}

void findMembers(JsonScanner& json, Parts& parts) {
  json.expect('{');
  for (bool first = true; json.nextItem('}', first); first = false) {
    const std::string key = json.key();
    const auto names = [&](std::string_view name, bool seen) {
      if (sameName(key, name) && seen) json.refuse(compose("{} is given twice; remove one", inQuotes(name)));
      return sameName(key, name);
    };
    if (names("preset", parts.preset.has_value()) && json.peek() == '{') {
      parts.preset = readStats(json);
    } else if (names("version", false)) {
      readVersion(json);
    } else {
      if (names("frames", parts.frames.has_value())) parts.frames = json;
      if (names("transitions", parts.transitions.has_value())) parts.transitions = json;
      json.skipValue();
    }
  }
}

Parts findParts(const Source& source) {
  JsonScanner json(source);
  Parts parts;
  if (json.peek() == '[') {
    parts.frames = json;
    json.skipValue();
  } else {
    findMembers(json, parts);
  }
  json.expectEnd();
  return parts;
}

class JsonRows final : public SavedRows {
 public:
  JsonRows(const JsonScanner& frames, const std::optional<JsonScanner>& transitions, SavedHeading& heading)
      : frames_(frames) {
    if (transitions) transitions_.emplace(*transitions);
    Items first = frames_;
    if (!first.next()) return;
    for (bool start = true; first.json.nextItem('}', start); start = false) {
      const std::string key = first.json.key();
      if (heading.unknown.size() > kMostUnknownKeys) first.json.refuse("this has too many keys to be a run's frame");
      if (readAt(first.json, [&] { return heading.add(key); })) leads_.push_back(jsonString(key) + ':');
      first.json.skipValue();
    }
    readAt(first.json, [&] { heading.requireColumns(); });
    columns_ = heading.columns;
  }

  bool next(std::span<double> cells) override {
    if (!frames_.next()) return false;
    JsonScanner& json = frames_.json;
    std::uint64_t seen = 0;
    std::size_t count = 0;
    for (bool first = true; json.nextItem('}', first); first = false) {
      const std::optional<std::size_t> i = count < leads_.size() && json.skipIfNext(leads_[count]) ? count : readKey();
      if (!i) continue;
      const std::uint64_t bit = std::uint64_t{1} << *i;
      if ((seen & bit) != 0) json.refuse(compose("{} is given twice; remove one", columns_[*i]->name));
      if (const std::string_view text = json.scalar(); !parseCell(columns_[*i]->kind, text, cells[*i])) {
        const std::size_t read = static_cast<std::size_t>(std::countr_one(seen));
        json.refuse(frameLabel(columns_, cells.first(read)) + cellProblem(*columns_[*i], text));
      }
      seen |= bit;
      ++count;
    }
    if (count == columns_.size()) return true;
    json.refuse(compose("this frame lacks {}, which the first has; give every frame the same keys",
                        columns_[static_cast<std::size_t>(std::countr_one(seen))]->name));
  }

  std::optional<ListedTransition> nextTransition() override {
    if (!transitions_ || !transitions_->next()) return std::nullopt;
    JsonScanner& json = transitions_->json;
    static const std::vector<std::string_view> kReasons = namesIn(kReasonTable);
    double frame = -1;
    std::optional<std::size_t> from;
    std::optional<std::size_t> to;
    std::optional<std::size_t> reason;
    for (bool first = true; json.nextItem('}', first); first = false) {
      const std::string key = json.key();
      const std::string_view text = json.scalar();
      if (sameName(key, "frame") && !parseCell(ColumnKind::count, text, frame)) frame = -1;
      if (sameName(key, "from")) from = findName(kStateNames, text);
      if (sameName(key, "to")) to = findName(kStateNames, text);
      if (sameName(key, "reason") && !(reason = findName(kReasons, text))) {
        json.refuse(unknownName("reason", text, kReasons));
      }
    }
    if (frame < 0 || !from || !to || !reason) {
      json.refuse(R"(a transition needs a "frame" number, the states "from" and "to", and a "reason")");
    }
    return ListedTransition{static_cast<std::uint64_t>(frame), static_cast<State>(*from), static_cast<State>(*to),
                            static_cast<Reason>(*reason)};
  }

 private:
  static constexpr std::size_t kMostUnknownKeys = 1000;

  /// The column of a key that is spelt or placed otherwise than in the first frame. An unknown member is passed over.
  std::optional<std::size_t> readKey() {
    const Column* column = findColumn(frames_.json.key());
    if (column == nullptr) {
      frames_.json.skipValue();
      return std::nullopt;
    }
    const auto found = std::find(columns_.begin(), columns_.end(), column);
    if (found != columns_.end()) return static_cast<std::size_t>(found - columns_.begin());
    frames_.json.refuse(
        compose("this frame has {}, which the first lacks; give every frame the same keys", column->name));
  }

  Items frames_;
  std::optional<Items> transitions_;
  Columns columns_;
  std::vector<std::string> leads_;  ///< The key of each of `columns_`, in quotes and with its colon.
};

}  // namespace

std::unique_ptr<SavedRows> openJsonRows(const Source& source, SavedHeading& heading) {
  Parts parts = findParts(source);
  if (!parts.frames || parts.frames->peek() != '[') {
    fail("{}:1: this is not a saved run: it has no list of \"frames\"; `locosim run -o FILE` writes one",
         source.name());
  }
  heading.preset = parts.preset;
  heading.listsTransitions = parts.transitions.has_value();
  return std::make_unique<JsonRows>(*parts.frames, parts.transitions, heading);
}

}  // namespace locosim
