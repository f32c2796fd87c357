#include "command/command.hpp"

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim {

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional(values_.at(name).back()) : std::nullopt;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>();
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  return has(name) ? split(join(all(name), ","), ',') : std::vector<std::string>();
}

std::optional<double> Arguments::number(const std::string& name, const Bounds& bounds) const {
  return has(name) ? std::optional(numberWithin(name, *text(name), bounds)) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::count(const std::string& name, double low, double high) const {
  const std::optional<double> value = number(name, {low, high, true});
  return value ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
}

void Arguments::refuseTogether(const std::string& a, const std::string& b, std::string_view advice) const {
  if (has(a) && has(b)) fail("{} does not go with {}; {}", a, b, advice);
}

void Arguments::refuseAny(std::initializer_list<const char*> names, std::string_view problem) const {
  for (const char* name : names) {
    if (has(name)) fail("{} {}", name, problem);
  }
}

void Arguments::refuseWithout(const std::string& a, const std::string& b) const {
  if (has(a) && !has(b)) fail("{} needs {}; add it", a, b);
}

void refuseOption(std::string_view name, std::string_view value, std::string_view problem) {
  fail("{} {}: {}", name, printable(value), problem);
}

}  // namespace locosim
