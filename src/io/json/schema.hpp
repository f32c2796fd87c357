// The parts of JSON Schemas for editors, which are made from the tables that the readers use. They accept the
// canonical spellings only. Each function adds keywords or properties to the schema object that is open.
#pragma once

#include <functional>

#include "io/json/document.hpp"
#include "io/json/writer.hpp"
#include "model/stats.hpp"

namespace locosim {

/// Describes a key whose type is nested.
using Nested = std::function<void(JsonWriter&, const Key&)>;

void describeNumber(JsonWriter& json, const Bounds& bounds);
void require(JsonWriter& json, std::initializer_list<std::string_view> keys);
void describeList(JsonWriter& json, const std::function<void()>& describeItem);
void describeEither(JsonWriter& json, const std::function<void()>& first, const std::function<void()>& second);
void describeObject(JsonWriter& json, const std::function<void()>& addProperties);
void addKeys(JsonWriter& json, std::span<const Key> keys, const Nested& nested);
void describeKeys(JsonWriter& json, std::span<const Key> keys, const Nested& nested = {});
void addStats(JsonWriter& json, const Stats& stats);

}  // namespace locosim
