// Steps all robots through one whole period, and stamps tiles to find overlaps.
#include <cstdio>
#include <vector>
using namespace std;

struct Robot {
    int x, y, vx, vy;
};

int main() {
    int w, h;
    if (scanf("%d %d", &w, &h) != 2) return 1;
    vector<Robot> robots;
    for (Robot r; scanf(" p=%d,%d v=%d,%d", &r.x, &r.y, &r.vx, &r.vy) == 4;) {
        r.vx = (r.vx % w + w) % w;
        r.vy = (r.vy % h + h) % h;
        robots.push_back(r);
    }
    long long q[4] = {};
    for (auto& r : robots) {
        int x = (r.x + 100 * r.vx) % w, y = (r.y + 100 * r.vy) % h;
        if (x != w / 2 && y != h / 2) q[(x > w / 2) * 2 + (y > h / 2)]++;
    }
    printf("%lld\n", q[0] * q[1] * q[2] * q[3]);
    vector<int> stamp(w * h, -1);
    for (int t = 0; t < w * h; t++) {
        bool apart = true;
        for (auto& r : robots) {
            if (stamp[r.y * w + r.x] == t) apart = false;
            stamp[r.y * w + r.x] = t;
            r.x = (r.x + r.vx) % w;
            r.y = (r.y + r.vy) % h;
        }
        if (apart) {
            printf("%d\n", t);
            return 0;
        }
    }
    puts("-1");
}
