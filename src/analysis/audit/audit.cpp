#include "analysis/audit/audit.hpp"

#include "base/parallel.hpp"

namespace locosim {

std::vector<AuditResult> audit(const Stats& stats, const std::vector<AuditItem>& items, const ProbeSettings& settings,
                               unsigned threads) {
  std::vector<AuditResult> results(items.size());
  const auto forEachItem = [&](const auto& work) {
    runInOrder(items.size(), threads, [&](std::uint64_t index) -> Finish {
      work(items[index], results[index]);
      return [] {};
    });
  };
  forEachItem([&](const AuditItem& item, AuditResult& result) {
    result = {item, item.check->probe(stats, settings), Standing::passed};
    if (result.reading.size <= item.threshold) return;
    result.standing = item.allowed ? Standing::allowed : Standing::found;
    result.remedy = findRemedy(*item.check, item.threshold, stats, result.reading, settings);
  });
  forEachItem([&](const AuditItem&, AuditResult& result) {
    if (!result.remedy.stats) return;
    for (const AuditResult& other : results) {
      const AuditItem& item = other.item;
      if (other.standing == Standing::passed && item.check->probe(*result.remedy.stats, settings).size > item.threshold)
        result.brings.push_back(item.check);
    }
  });
  return results;
}

}  // namespace locosim
