// The rows of a frame log or a timeline: which column is which, and what each cell means.
#pragma once

#include "io/columns.hpp"
#include "io/references.hpp"
#include "io/table/table_options.hpp"
#include "io/table/table_reader.hpp"

namespace locosim {

/// A trace has no use for the results, so it neither checks them nor spends time on them.
enum class RowCells { inputs, inputsAndResults };

class FrameRows {
 public:
  /// Throws Error for a repeated column, and for a mapping that names none.
  FrameRows(const Source& source, const TableOptions& options, RowCells cells);

  /// By one of tableColumnNames().
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// Refuses a table with no stick and no button.
  void requireInputs() const;
  /// Names the columns that mean nothing here, if there are any.
  void noteIgnored(const Notes& notes) const;
  /// Refuses the header for lacking `what`. `example` is a column that --map could supply.
  [[noreturn]] void refuseLacking(std::string_view what, std::string_view example) const;

  /// Moves to the next row; false at the end. Refuses a time or a clock that runs backwards.
  bool next();
  /// Of the current row, where the table has the column.
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] float dt();
  /// Puts the rest of the row into `frame`, which holds the row before. Presses and releases that have no column
  /// follow from the held buttons.
  void read(Frame& frame);
  /// The state of the row last read, if it is not one of the model's; otherwise empty.
  [[nodiscard]] const std::string& otherState() const { return otherState_; }

  [[nodiscard]] const TableReader& table() const { return table_; }

 private:
  enum class Role { skipped, hands, world, yaw, result, facing, state, transition, button };

  struct Field {
    std::string_view name;
    std::size_t cell;
    ColumnMapping mapping;
    const Column* column = nullptr;  ///< Null for a button.
    Buttons button = 0;
    Role role = Role::skipped;
    Bounds bounds = {};
  };

  void bind(std::size_t name, std::size_t cell, const ColumnMapping& mapping);
  [[nodiscard]] const Field* find(std::string_view name) const;
  double number(const Field& field);
  double value(const Field& field);
  [[nodiscard]] Buttons buttons(const Field& field) const;
  void readState(std::string_view text, Frame& frame);
  void readField(const Field& field, Frame& frame, Buttons& held);
  void advance(const Field& field, double& latest);

  TableReader table_;
  bool rawStick_;
  RowCells cells_;
  std::vector<Field> fields_;  ///< In the order of tableColumnNames(). Never changed once built, so pointers hold.
  std::vector<std::string> ignored_;
  const Field* timeField_ = nullptr;
  const Field* dtField_ = nullptr;
  const Field* clockField_ = nullptr;
  bool derivesPressed_ = true;
  bool derivesReleased_ = true;
  bool started_ = false;
  double time_ = 0;
  double clock_ = 0;
  std::string otherState_;
};

}  // namespace locosim
