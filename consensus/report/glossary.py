"""Rules and axioms for lay readers. One that is not here is explained by its summary in the catalog."""

# fmt: off
IN_FULL = {
    "kemeny": "Of all the rankings, it takes the one that disagrees least with the voters.",
    "borda": "On each ballot, a candidate gets a point for each one ranked below them, and half a point "
             "for each one level with them. The points decide the order.",
    "copeland": "Each two candidates are compared. The one whom more voters prefer gets a point, or each "
                "gets half for a draw. The points decide the order.",
    "schulze": "One candidate is above another if a chain of majorities from the first to the second is "
               "stronger than any chain back. A chain is as strong as its weakest majority.",
    "adjusted-mean": "Some judges mark more harshly than others, and each saw only some of the candidates. "
                     "So each judge's harshness is estimated, by comparing judges who saw the same "
                     "candidates, and taken out of their scores. A candidate's score is the average of what "
                     "is left.",
    "bradley-terry": "Each time that two candidates were compared counts as a game, and a draw as half a "
                     "win each. Every candidate gets the strength that best explains their wins and losses, "
                     "given whom they met.",
    "z-mean": "Each judge's scores are first shifted and stretched to the same average and spread. A "
              "candidate's score is the average of those.",
    "mean": "A candidate's score is the average of the scores that they were given.",
    "median": "A candidate's score is the middle one of the scores that they were given.",
    "net-sav": "Each ballot shares one point among those it approves, and takes one from the others.",
    "pav": "A committee scores 1 for each voter who approves one of its members, 1/2 more for a second, 1/3 "
           "more for a third, and so on. The highest score wins, so that no bloc takes more than its share.",
    "seq-phragmen": "Each seat is a load that its winner's supporters share. Seat by seat, the winner is "
                    "whoever keeps the heaviest load lightest, so those with few winners count for more.",
    "equal-shares": "Each voter has an equal share of the seats to spend. Seat by seat, the winner is "
                    "whoever costs their supporters least each. Seats left over go by sequential Phragmén.",
    "scottish-stv": "It is the single transferable vote, as Scottish councils count it.",
    "meek-stv": "It is the single transferable vote in which winners go on receiving votes, and pass on "
                "the part of each that they do not need.",
    "droop-stv": "It is the single transferable vote, in fractions and with equal ranks allowed.",
    "hare-stv": "It is the single transferable vote, with the votes divided by the seats as its threshold.",
    "ear": "Each ballot supports its first choice, then its first two, and so on. A candidate whose support "
           "reaches the threshold is elected, which uses up that much of their supporters' votes.",
    "borda-monroe": "Each winner represents an equal number of voters, who rank them as high as can be.",
    "jr": "If a group deserves a seat and agrees on a candidate, one of its voters approves a winner.",
    "pjr": "If a group deserves some seats and agrees on as many candidates, its voters together approve "
           "that many winners.",
    "ejr": "If a group deserves some seats and agrees on as many candidates, one of its voters approves "
           "that many winners.",
    "ejr+": "If a group deserves some seats and agrees on a candidate who lost, one of its voters approves "
            "that many winners.",
    "fjr": "If a group's seats could give each of its voters some number of winners, one of them has that "
           "many.",
    "psc": "If a group has the votes for some seats and ranks the same candidates above all others, that "
           "many of them win, or all of them if they are fewer.",
}
# fmt: on
