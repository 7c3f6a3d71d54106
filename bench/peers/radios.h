// An lr-wpan (IEEE 802.15.4) radio on each node of the field.
#pragma once
#include "field.h"
#include <cstring>
#include <ns3/core-module.h>
#include <ns3/lr-wpan-module.h>
#include <ns3/mobility-module.h>
#include <ns3/propagation-module.h>
#include <ns3/single-model-spectrum-channel.h>
using namespace ns3;

struct __attribute__((packed)) Frame {
    uint16_t type, from;
    double value;
};

class Radios {
  public:
    struct Protocol {
        Mac16Address (*address)(int node);
        void (*start)(int node);
        void (*hear)(int node, Frame);
    };

    // Frames are padded with zeros to this MAC payload.
    void SetPayload(const char* bytes) {
        payloadBytes = atoi(bytes);
        if (payloadBytes < int(sizeof(Frame)) || payloadBytes > MAX_PAYLOAD_BYTES)
            Refuse("the payload is 12 to 116 bytes");
    }

    // Radios listen from time 0; each node starts at a random time within the jitter.
    void Run(Protocol protocol, double jitterSeconds) {
        Simulator::SetScheduler(ObjectFactory("ns3::PriorityQueueScheduler"));
        auto loss = CreateObjectWithAttributes<RangePropagationLossModel>("MaxRange", DoubleValue(RANGE_M));
        auto delay = CreateObject<ConstantSpeedPropagationDelayModel>();
        auto random = CreateObject<UniformRandomVariable>();
        for (int node = 0; node < field.nodes; node++) {
            // A channel per sender, holding only its neighbours, is ns-3's best case: on a shared
            // channel every frame visits every radio.
            auto channel = CreateObject<SingleModelSpectrumChannel>();
            channel->AddPropagationLossModel(loss);
            channel->SetPropagationDelayModel(delay);
            devices.push_back(NewDevice(node, channel, protocol));
            Time start = Seconds(random->GetValue() * jitterSeconds);
            Simulator::ScheduleWithContext(node, start, protocol.start, node);
        }
        for (int node = 0; node < field.nodes; node++)
            for (int neighbour : field.neighbours[node])
                devices[node]->GetPhy()->GetChannel()->AddRx(devices[neighbour]->GetPhy());
        Simulator::Run();
    }

    void Send(int node, Mac16Address to, LrWpanTxOption acknowledgement, Frame frame) {
        uint8_t payload[MAX_PAYLOAD_BYTES] = {};
        memcpy(payload, &frame, sizeof frame);
        McpsDataRequestParams request;
        request.m_dstAddr = to;
        request.m_txOptions = acknowledgement;
        devices[node]->GetMac()->McpsDataRequest(request, Create<Packet>(payload, payloadBytes));
    }

  private:
    static constexpr int MAX_PAYLOAD_BYTES = 116, ACKNOWLEDGEMENT_BYTES = 5;
    int payloadBytes = sizeof(Frame);
    std::vector<Ptr<LrWpanNetDevice>> devices;

    static Ptr<LrWpanNetDevice> NewDevice(int node, Ptr<SpectrumChannel> channel, Protocol protocol) {
        auto device = CreateObject<LrWpanNetDevice>();
        device->SetAddress(protocol.address(node));
        device->SetChannel(channel);
        CreateObject<Node>()->AddDevice(device);
        auto position = CreateObject<ConstantPositionMobilityModel>();
        position->SetPosition({field.x[node], field.y[node], 0});
        device->GetPhy()->SetMobility(position);
        device->GetPhy()->TraceConnectWithoutContext("PhyTxBegin", MakeCallback(CountTransmission));
        device->GetMac()->SetPanId(0);
        device->GetMac()->SetMcpsDataIndicationCallback(MakeBoundCallback(Deliver, protocol.hear, node));
        return device;
    }

    static void CountTransmission(Ptr<const Packet> packet) {
        if (packet->GetSize() > ACKNOWLEDGEMENT_BYTES) field.transmissions++;
    }

    static void Deliver(void (*hear)(int, Frame), int node, McpsDataIndicationParams, Ptr<Packet> packet) {
        Frame frame;
        packet->CopyData(reinterpret_cast<uint8_t*>(&frame), sizeof frame);
        hear(node, frame);
    }
};

inline Radios radios;
