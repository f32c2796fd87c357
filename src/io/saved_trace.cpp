#include "io/saved_trace.hpp"

#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/json/scanner.hpp"
#include "io/saved_run.hpp"
#include "locosim/error.hpp"

namespace locosim {

bool isSavedRun(const Source& json) {
  try {
    JsonScanner scanner(json);
    scanner.expect('{');
    for (bool first = true; scanner.nextItem('}', first); first = false) {
      const std::string key = scanner.key();
      if (sameName(key, "steps")) return false;
      if (key == "frames") return scanner.peek() == '[';
      scanner.skipValue();
    }
  } catch (const Error&) {
    return false;  // the script's reader explains it
  }
  return false;
}

Source savedRunAsTable(const Source& json) {
  json.requireWithinLimit();
  SavedRun run(json);
  std::string text;
  for (const Column* column : run.columns()) text.append(column->name).append(",");
  while (run.next() != nullptr) {
    text += '\n';
    for (std::size_t i = 0; i < run.cells().size(); ++i) {
      const ColumnKind kind = run.columns()[i]->kind;
      const bool worded = kind == ColumnKind::state || kind == ColumnKind::transition || kind == ColumnKind::buttons;
      text.append(worded ? wordsOf(kind, run.cells()[i]) : doubleText(run.cells()[i])).append(",");
    }
  }
  return Source::inMemory(json.name() + " (as CSV)", std::move(text));
}

}  // namespace locosim
