// What the two formats of a saved run have in common. SavedRun is the way to read either.
#pragma once

#include <memory>
#include <optional>

#include "io/columns.hpp"
#include "io/files/source.hpp"
#include "model/stats.hpp"

namespace locosim {

/// An entry in the "transitions" of a run in JSON.
struct ListedTransition {
  std::uint64_t frame = 0;
  State from = State::idle;
  State to = State::idle;
  Reason reason = Reason::stopped;
};

struct SavedHeading {
  Columns columns;                   ///< In the file's order.
  std::vector<std::string> unknown;  ///< The names of the other columns, which are not read.
  std::optional<Stats> preset;
  bool listsTransitions = false;

  /// Files a column under `columns` or `unknown`, and says whether it is known. Throws Error if it is there already.
  bool add(const std::string& name);
  /// Throws Error unless some column is known.
  void requireColumns() const;
};

class SavedRows {
 public:
  virtual ~SavedRows() = default;
  /// Fills a cell for each known column; false after the last row. Throws Error.
  virtual bool next(std::span<double> cells) = 0;
  /// Nothing after the last.
  virtual std::optional<ListedTransition> nextTransition() { return std::nullopt; }
};

// Each fills `heading`. Throws Error.
std::unique_ptr<SavedRows> openCsvRows(const Source& source, SavedHeading& heading);
std::unique_ptr<SavedRows> openJsonRows(const Source& source, SavedHeading& heading);

/// Such as "frame 84: ", to go before a problem in the cell after `cellsRead`; empty unless the number is among them.
std::string frameLabel(const Columns& columns, std::span<const double> cellsRead);

}  // namespace locosim
