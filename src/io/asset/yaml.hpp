// Unity's dialect of YAML, which stock parsers reject. Values stay text, as views of the file, so that one can be
// replaced without touching any other byte.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace locosim {

/// Lines that end in LF, CRLF or CR.
class YamlLines {
 public:
  explicit YamlLines(std::string_view text, std::uint64_t firstNumber = 1) : rest_(text), number_(firstNumber - 1) {}

  std::optional<std::string_view> next();
  /// Of the line last returned.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::uint64_t number_;
};

/// One object of the file.
struct YamlDocument {
  std::string_view type;  ///< Such as MonoBehaviour.
  std::string_view fileId;
  std::uint64_t line = 0;  ///< Of its `---`.
  std::string_view body;   ///< From the line after that.
  bool stripped = false;   ///< A stub for an object that a prefab holds.
};

class YamlDocuments {
 public:
  /// `name` is for errors.
  YamlDocuments(std::string_view text, std::string name) : lines_(text), name_(std::move(name)) { seekOpener(); }
  /// Throws Error at a merge conflict.
  std::optional<YamlDocument> next();

 private:
  /// Returns where the text before it ends.
  const char* seekOpener();

  YamlLines lines_;
  std::string name_;
  std::optional<std::string_view> opener_;
};

struct YamlField {
  std::string_view key;    ///< Empty for a line that is not a field at all.
  std::string_view value;  ///< As written, quotes included. Of a value that folds, only a quoted one is whole.
  std::uint64_t line = 0;
  bool nested = false;     ///< In a struct or a list, and not a field of the object itself.
  bool scalar = true;      ///< Not a struct, a list or a {map}.
  std::size_t indent = 0;  ///< Of its key.
  bool opensItem = false;  ///< It follows the dash of a list.
};

/// The fields of a document at every depth, in order.
class YamlFields {
 public:
  explicit YamlFields(const YamlDocument& document);
  std::optional<YamlField> next();

 private:
  std::string_view takeQuoted(std::string_view start);
  [[nodiscard]] bool opensBlock(std::size_t indent) const;

  YamlLines lines_;
  std::optional<std::size_t> ownIndent_;
  std::size_t foldsBeyond_ = std::string_view::npos;  ///< Lines indented deeper only continue the last value.
};

/// A field of the object itself.
std::optional<YamlField> ownField(const YamlDocument& document, std::string_view key);
/// A member of the {map} that begins at `start` in the document, and may wrap. Empty if there is none.
std::string_view mapMember(const YamlDocument& document, std::string_view start, std::string_view key);

/// Without its quotes and escapes.
std::string yamlText(std::string_view value);

}  // namespace locosim
