// The one reader of frames: a saved run, a game's log or a timeline, in CSV or JSON. It finds which column is which,
// and what each cell means.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/frames/column_mapping.hpp"
#include "io/frames/json_rows.hpp"
#include "io/references.hpp"
#include "io/table/table_reader.hpp"
#include "sim/measure/columns.hpp"

namespace locosim {

/// A file of frames, which can be read any number of times. Copies share it.
struct FrameFile {
  /// Throws Error unless it is a table or a run in JSON. `wanted` is such as "a log".
  static FrameFile open(const Source& source, const TableOptions& options, std::string_view wanted);

  Source source;
  TableOptions options;
  std::shared_ptr<const JsonRun> json;  ///< Null for a table.
};

enum class RowCells {
  inputs,  ///< A trace has no use for the results, so it neither checks them nor spends time on them.
  inputsAndResults,
  asSaved,  ///< All of them, just as they are written: angles are not reduced, and rows may be in any order.
};

/// One pass over the file. What has no column keeps Frame's default, except that frames are numbered from 1, presses
/// and releases follow from the held buttons, and `state` and `transition` stand in for each other. Throws Error.
class FrameRows {
 public:
  /// Refuses a repeated column, and a mapping that names none.
  FrameRows(FrameFile file, RowCells cells);

  /// By one of tableColumnNames().
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// In the order of columnTable(). Columns for single buttons count as `buttons`.
  [[nodiscard]] Columns columns() const;
  /// The file's other columns, which are not read.
  [[nodiscard]] const std::vector<std::string>& ignored() const { return ignored_; }
  void noteIgnored(const Notes& notes) const;
  /// Refuses a table with no stick and no button.
  void requireInputs() const;
  /// Refuses the header for lacking `what`. `example` is a column that --map could supply.
  [[noreturn]] void refuseLacking(std::string_view what, std::string_view example, std::string_view more = {}) const;

  /// Moves to the next row; false at the end. Refuses a time or a clock that runs backwards.
  bool next();
  /// Of the current row, where the table has the column.
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] float dt();
  /// Puts the row into `frame`, which holds the row before.
  void read(Frame& frame);

  // Of the row last read, even where it contradicts itself:
  /// What its own cell says of the state.
  [[nodiscard]] State stateCell() const { return state_; }
  /// What JSON's "transitions" says of it, if anything.
  [[nodiscard]] const std::optional<ListedTransition>& listedTransition() const { return listed_; }

  [[nodiscard]] const FrameFile& file() const { return file_; }
  [[nodiscard]] const Rows& table() const { return *table_; }
  Rows& table() { return *table_; }

 private:
  enum class Role { skipped, hands, world, yaw, result, facing, state, transition, button };

  struct Field {
    std::string_view name;
    std::size_t cell;
    std::optional<std::size_t> part;
    ColumnMapping mapping;
    const Column* column = nullptr;  ///< Null for a button.
    Buttons button = 0;
    Role role = Role::skipped;
    Bounds bounds = {};
  };

  void bind(std::size_t name, CellPlace cell, const ColumnMapping& mapping);
  [[nodiscard]] const Field* find(std::string_view name) const;
  double number(const Field& field);
  double value(const Field& field);
  void readField(const Field& field, Frame& frame, Buttons& held);
  void readTransition(std::string_view text, Frame& frame);
  void followListedTransitions(Frame& frame);
  void advance(const Field& field, double& latest);

  FrameFile file_;
  std::unique_ptr<Rows> table_;
  RowCells cells_;
  std::vector<Field> fields_;  ///< In the order of tableColumnNames(). Never changed once built, so pointers hold.
  std::vector<std::string> ignored_;
  const Field* timeField_ = nullptr;
  const Field* dtField_ = nullptr;
  const Field* clockField_ = nullptr;
  bool derivesPressed_ = true;
  bool derivesReleased_ = true;
  bool started_ = false;
  std::uint64_t framesRead_ = 0;
  double time_ = 0;
  double clock_ = 0;
  std::string stateText_ = "idle";
  State state_ = State::idle;
  std::uint64_t transitionsPassed_ = 0;
  std::optional<ListedTransition> listed_;
  std::optional<ListedTransition> upcoming_;
};

}  // namespace locosim
