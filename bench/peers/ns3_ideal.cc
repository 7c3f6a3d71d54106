// MinFind on the ideal radio, using nothing of ns-3 but its scheduler:
//   ns3_ideal CSV tx|rx Map|Heap|PriorityQueue|Calendar
//   tx  one event per transmission (ns-3's best case)
//   rx  one event per reception (what ns-3's channels do)
#include "field.h"
#include <list>
#include <ns3/core-module.h>
using namespace ns3;

static bool eventPerReception;
static std::vector<std::list<double>> sendQueue; // the front is on the air

static void BeginFrame(int node);

static void Send(int node) {
    sendQueue[node].push_back(field.best[node]);
    if (sendQueue[node].size() == 1) BeginFrame(node);
}

static void Hear(int node, double value) {
    if (field.Hear(node, value)) Send(node);
}

static void EndFrame(int node) {
    double value = sendQueue[node].front();
    field.transmissions++;
    if (!eventPerReception)
        for (int neighbour : field.neighbours[node]) Hear(neighbour, value);
    sendQueue[node].pop_front();
    if (!sendQueue[node].empty()) BeginFrame(node);
}

static void BeginFrame(int node) {
    static const Time airTime = MilliSeconds(1);
    if (eventPerReception)
        for (int neighbour : field.neighbours[node])
            Simulator::Schedule(airTime, Hear, neighbour, sendQueue[node].front());
    Simulator::Schedule(airTime, EndFrame, node);
}

int main(int argc, char** argv) {
    std::string mode = argc == 4 ? argv[2] : "";
    if (mode != "tx" && mode != "rx") Refuse("usage: ns3_ideal CSV tx|rx SCHEDULER");
    eventPerReception = mode == "rx";
    field.Load(argv[1]);
    Simulator::SetScheduler(ObjectFactory(std::string("ns3::") + argv[3] + "Scheduler"));
    sendQueue.resize(field.nodes);
    for (int node = 0; node < field.nodes; node++) Simulator::ScheduleNow(Send, node);
    Simulator::Run();
    field.ReportAndExit(field.AllKnowTheLeast());
}
