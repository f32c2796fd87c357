// The rows of a run in CSV.
#include "io/read_at.hpp"
#include "io/saved/cells.hpp"
#include "io/saved/rows.hpp"
#include "io/table/table_reader.hpp"
#include "locosim/error.hpp"

namespace locosim {
namespace {

class CsvRows final : public SavedRows {
 public:
  CsvRows(const Source& source, SavedHeading& heading)
      : table_(source, [](std::string_view name) { return findColumn(name) != nullptr; }) {
    readAt(table_, [&] {
      for (std::size_t i = 0; i < table_.header().size(); ++i) {
        if (!table_.header()[i].empty() && heading.add(table_.header()[i])) places_.push_back(i);
      }
      heading.requireColumns();
    });
    columns_ = heading.columns;
  }

  bool next(std::span<double> cells) override {
    if (!table_.next()) return false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const ColumnKind kind = columns_[i]->kind;
      if (parseCell(kind, table_.cell(places_[i]), cells[i])) continue;
      if (parseCell(kind, table_.numberText(places_[i]), cells[i])) continue;
      table_.refuse(frameLabel(columns_, cells.first(i)) + cellProblem(*columns_[i], table_.cell(places_[i])));
    }
    return true;
  }

 private:
  TableReader table_;
  Columns columns_;
  std::vector<std::size_t> places_;  ///< Of each of `columns_` in a row.
};

}  // namespace

std::unique_ptr<SavedRows> openCsvRows(const Source& source, SavedHeading& heading) {
  return std::make_unique<CsvRows>(source, heading);
}

}  // namespace locosim
