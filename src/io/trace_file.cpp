#include "io/trace_file.hpp"

#include "base/compose.hpp"
#include "io/file_kind.hpp"
#include "io/files/paths.hpp"
#include "io/saved_trace.hpp"
#include "io/script_file.hpp"
#include "io/table_trace.hpp"
#include "io/unity/recording.hpp"

namespace locosim {

LoadedTrace loadTrace(const std::string& reference, const Lookup& lookup, const TraceOptions& options) {
  return readTrace(locate(Shelf::traces, reference, lookup), lookup.notes, options);
}

LoadedTrace readTrace(const Located& file, const Notes& notes, const TraceOptions& options) {
  const FileKind kind = requireKind(file.source, {FileKind::json, FileKind::text, FileKind::recording}, "a trace");
  // Broken JSON is better explained as JSON than as a table.
  const bool isTable = kind == FileKind::text && extensionOf(file.path) != "json";
  if (!isTable && !options.table.mappings.empty()) {
    fail("{}: --map names a table's columns, but this is no table; leave it out", file.source.name());
  }
  if (kind == FileKind::recording) return {file.label, "", readRecording(file.source, options.recording, notes)};
  if (options.recording.rebound || !options.recording.devices.empty()) {
    fail("{}: --bind and --device are for .inputtrace recordings, and this is not one; leave them out",
         file.source.name());
  }
  if (isTable) return {file.label, "", readTableTrace(file.source, options.table, notes)};
  if (isSavedRun(file.source))
    return {file.label, "", readTableTrace(savedRunAsTable(file.source), options.table, notes)};
  Script script = readScript(file.source);
  script.rawStick = script.rawStick || options.table.rawStick;
  LoadedTrace trace{script.name.empty() ? file.label : script.name, script.description, nullptr};
  trace.inputs = std::make_shared<ScriptSource>(std::move(script), file.source.name());
  return trace;
}

}  // namespace locosim
