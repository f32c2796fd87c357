#include "io/json/document.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/text.hpp"

namespace locosim {

class JsonBuilder final : public JsonListener {
 public:
  JsonBuilder(JsonDocument& document, const JsonDocument::Streaming* streaming)
      : document_(document), streaming_(streaming) {}

  void key(std::string_view name) override {
    key_ = keep(name);
    keyLine_ = line();
  }

  void scalar(JsonKind kind, std::string_view text) override {
    JsonDocument::Node& node = add(kind);
    if (kind == JsonKind::text) node.text = keep(text);
    if (kind == JsonKind::number) node.number = parseNumber(text).value_or(0);
    if (kind == JsonKind::flag) node.number = text == "true" ? 1 : 0;
    handOver(document_.nodes_.size() - 1);
  }

  void open(JsonKind kind) override {
    const auto index = static_cast<std::uint32_t>(document_.nodes_.size());
    add(kind).end = std::numeric_limits<std::uint32_t>::max();
    const bool streams = streaming_ != nullptr && kind == JsonKind::array &&
                         sameName(JsonValue(&document_, index).key(), streaming_->key);
    unclosed_.push_back({index, document_.texts_.size(), streams});
    streamedLists_ += streams ? 1 : 0;
  }

  void close() override {
    const Unclosed closed = unclosed_.back();
    document_.nodes_[closed.index].end = static_cast<std::uint32_t>(document_.nodes_.size());
    streamedLists_ -= closed.streams ? 1 : 0;
    unclosed_.pop_back();
    handOver(closed.index);
  }

 private:
  struct Unclosed {
    std::uint32_t index;
    std::size_t textsBefore;
    bool streams;
  };

  void handOver(std::size_t index) {
    constexpr std::size_t kMostHeld = 1'000'000;
    if (streaming_ != nullptr && index > kMostHeld) {
      refuse(fmt::format("more than the limit of a million values lie outside \"{}\"; check the brackets",
                         streaming_->key));
    }
    if (unclosed_.empty() || !unclosed_.back().streams) return;
    streaming_->take({&document_, static_cast<std::uint32_t>(index)}, streamedLists_ - 1);
    document_.nodes_.resize(index);
    document_.texts_.resize(unclosed_.back().textsBefore);
    ++document_.nodes_[unclosed_.back().index].number;
  }

  JsonDocument::Slice keep(std::string_view text) {
    document_.texts_ += text;
    return {static_cast<std::uint32_t>(document_.texts_.size() - text.size()), static_cast<std::uint32_t>(text.size())};
  }

  JsonDocument::Node& add(JsonKind kind) {
    JsonDocument::Node& node = document_.nodes_.emplace_back();
    node.kind = kind;
    node.key = std::exchange(key_, {});
    node.line = keyLine_ != 0 ? std::exchange(keyLine_, 0) : line();
    node.end = static_cast<std::uint32_t>(document_.nodes_.size());
    return node;
  }

  JsonDocument& document_;
  const JsonDocument::Streaming* streaming_;
  JsonDocument::Slice key_{};
  std::uint32_t keyLine_ = 0;
  std::vector<Unclosed> unclosed_;
  std::size_t streamedLists_ = 0;
};

JsonDocument::JsonDocument(const Source& source, const Streaming* streaming) : name_(source.name()) {
  source.requireWithinLimit();
  if (peekText(source).empty()) fail("{}:1: the file is empty; it should hold a JSON object, such as {{}}", name_);
  JsonBuilder(*this, streaming).parse(source);
}

JsonValue JsonDocument::root() const { return {this, 0}; }

std::vector<JsonValue> JsonValue::children() const {
  std::vector<JsonValue> values;
  const std::size_t end = std::min<std::size_t>(node().end, document_->nodes_.size());
  for (std::uint32_t i = index_ + 1; i < end; i = document_->nodes_[i].end) values.push_back({document_, i});
  return values;
}

std::string JsonValue::described() const {
  switch (kind()) {
    case JsonKind::null: return "null";
    case JsonKind::flag: return number() != 0 ? "true" : "false";
    case JsonKind::number: return doubleText(number());
    case JsonKind::text: return inQuotes(text());
    case JsonKind::array: return "a list of " + counted(children().size(), "item");
    case JsonKind::object: break;
  }
  return "an object";
}

std::string JsonValue::place() const {
  std::string path;
  std::string enclosing;
  for (JsonValue parent = document_->root(); parent.index_ != index_;) {
    const std::vector<JsonValue> siblings = parent.children();
    const auto child = std::ranges::find_if(siblings, [&](JsonValue v) { return v.node().end > index_; });
    if (parent.kind() == JsonKind::array) {
      enclosing = path += fmt::format("[{}]", child - siblings.begin() + static_cast<std::ptrdiff_t>(parent.number()));
    } else {
      enclosing = path;
      path += (path.empty() ? "" : ".") + printable(child->key());
    }
    parent = *child;
  }
  return fmt::format("{}:{}{}{}", document_->name_, node().line, enclosing.empty() ? "" : ": ", enclosing);
}

void JsonValue::refuse(std::string_view problem) const { fail("{}: {}", place(), problem); }

}  // namespace locosim
