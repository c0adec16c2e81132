// Breadth-first search over sheets as strings, with a hash map from each to its moves.
#include <iostream>
#include <queue>
#include <string>
#include <unordered_map>

int P[3][8] = {{7, 6, 5, 4, 3, 2, 1, 0}, {3, 0, 1, 2, 5, 6, 7, 4}, {0, 6, 1, 3, 4, 2, 5, 7}};

int main() {
    int T;
    std::cin >> T;
    while (T--) {
        std::string goal(8, ' '), start = "12345678";
        for (char& c : goal) std::cin >> c;
        std::unordered_map<std::string, std::string> way{{start, ""}};
        std::queue<std::string> q;
        q.push(start);
        while (q.front() != goal) {
            std::string s = q.front(), w = way[s];
            q.pop();
            for (int m = 0; m < 3; m++) {
                std::string t = s;
                for (int i = 0; i < 8; i++) t[i] = s[P[m][i]];
                if (!way.count(t)) way[t] = w + char('A' + m), q.push(t);
            }
        }
        std::cout << way[goal].size() << "\n" << way[goal] << "\n";
    }
}
