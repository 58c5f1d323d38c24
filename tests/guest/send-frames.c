// SPDX-License-Identifier: GPL-2.0-only
/* Sends Ethernet frames from one interface to another, each once the last has arrived. */
#include <arpa/inet.h>
#include <err.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

static int open_interface(const char *name)
{
	struct timeval timeout = { .tv_sec = 180 };
	struct sockaddr_ll address = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_802_EX1),
		.sll_ifindex = if_nametoindex(name),
	};
	int fd = socket(AF_PACKET, SOCK_RAW, 0);

	if (fd < 0 || !address.sll_ifindex ||
	    bind(fd, (struct sockaddr *)&address, sizeof(address)) ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)))
		err(1, "cannot open %s", name);
	return fd;
}

int main(int argc, char **argv)
{
	struct ethhdr header = { .h_source = { 0x02 }, .h_proto = htons(ETH_P_802_EX1) };
	char frame[ETH_FRAME_LEN] = {}, received[ETH_FRAME_LEN];
	int from, to, count, size;

	if (argc != 5)
		errx(2, "usage: send-frames FROM TO COUNT BYTES");
	count = atoi(argv[3]);
	size = atoi(argv[4]);
	if (count < 1 || size < ETH_ZLEN || size > ETH_FRAME_LEN)
		errx(2, "send at least one frame, of %d to %d bytes", ETH_ZLEN, ETH_FRAME_LEN);

	from = open_interface(argv[1]);
	to = open_interface(argv[2]);
	memset(header.h_dest, 0xff, ETH_ALEN);
	memcpy(frame, &header, sizeof(header));

	for (int i = 1; i <= count; i++) {
		if (send(from, frame, size, 0) != size)
			err(1, "cannot send frame %d", i);
		if (recv(to, received, sizeof(received), 0) != size)
			err(1, "frame %d did not arrive", i);
	}
	return 0;
}
