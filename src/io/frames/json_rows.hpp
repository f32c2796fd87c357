// The frames of a run in JSON, as rows like those of a table.
#pragma once

#include <memory>
#include <optional>

#include "io/files/source.hpp"
#include "io/table/table_reader.hpp"
#include "io/units.hpp"
#include "locosim/frame.hpp"
#include "model/stats.hpp"

namespace locosim {

/// An entry in the run's "transitions".
struct ListedTransition {
  std::uint64_t frame = 0;
  State from = State::idle;
  State to = State::idle;
  Reason reason = Reason::stopped;
};

/// The file is parsed once, into temporary files if it is large. Any number of threads may then read it.
class JsonRun {
 public:
  /// Throws Error.
  explicit JsonRun(const Source& source);

  /// The keys of the first frame are the header. This must outlive them.
  [[nodiscard]] std::unique_ptr<Rows> rows() const;
  /// Nothing after the last.
  [[nodiscard]] std::optional<ListedTransition> transition(std::uint64_t index) const;
  [[nodiscard]] bool listsTransitions() const { return listsTransitions_; }
  /// Nothing if the run names a script that has not been loaded.
  [[nodiscard]] const std::optional<Stats>& preset() const { return preset_; }
  /// Those of the preset, even then.
  [[nodiscard]] const Units& units() const { return units_; }

 private:
  class Reader;
  class SpooledRows;

  Source source_;
  std::vector<std::string> header_;
  std::uint32_t headerLine_ = 1;
  Spool rows_;  ///< For each: its line, the size of the rest, and each cell with a zero byte after it.
  Spool transitions_;
  bool listsTransitions_ = false;
  std::optional<Stats> preset_;
  Units units_;
};

enum class JsonContent { run, trace, other };

/// A run is a list, or has a list of "frames" at the top where a trace has "steps". It reads no further than it must.
JsonContent contentOf(const Source& json);
inline bool isSavedRun(const Source& json) { return contentOf(json) == JsonContent::run; }

}  // namespace locosim
