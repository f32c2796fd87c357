#include "io/json/writer.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {

std::string jsonString(std::string_view text) {
  const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; });
  return plain ? '"' + std::string(text) + '"' : nlohmann::json(asUtf8(text)).dump();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (!std::exchange(afterKey_, false) && !scopes_.empty()) {
    Scope& scope = scopes_.back();
    if (!scope.empty) text_ += scope.layout == Layout::lines ? "," : ", ";
    if (scope.layout == Layout::lines) text_.append("\n").append(2 * scopes_.size(), ' ');
    scope.empty = false;
  }
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  raw(jsonString(name) + ": ");
  afterKey_ = true;
  return *this;
}

JsonWriter& JsonWriter::begin(char opener, char closer, Layout layout) {
  raw({&opener, 1});
  scopes_.push_back({closer, scopes_.empty() || scopes_.back().layout == Layout::lines ? layout : Layout::oneLine});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Scope scope = scopes_.back();
  scopes_.pop_back();
  if (scope.layout == Layout::lines && !scope.empty) text_.append("\n").append(2 * scopes_.size(), ' ');
  text_ += scope.closer;
  if (scopes_.empty()) text_ += '\n';
  return *this;
}

JsonWriter& JsonWriter::number(float value) { return std::isfinite(value) ? raw(floatText(value)) : null(); }

JsonWriter& JsonWriter::number(double value) { return std::isfinite(value) ? raw(doubleText(value)) : null(); }

}  // namespace locosim
