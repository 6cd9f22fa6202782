#!/usr/bin/env bash
# ALPHA-1's report says what the JSON says, as a page without scripts, on paper and as Markdown.
# shellcheck source=tests/support/e2e.sh
reader=$(realpath "$(dirname "$0")/../support/page_reader.py")
source "$(dirname "$0")/../support/e2e.sh"

ibtwin run alpha-1 --html page.html --markdown page.md --json >report.json
python3 -B "$reader" page.html
cmark-gfm -e table page.md | sed -e 's/<[^>]*>//g' -e 's/&lt;/</g; s/&gt;/>/g' >markdown.txt

share=$(jq '.benchmarks[-1] | 1000 * .busbw_GBps / .design_GBps | floor / 10' report.json)
for text in page.txt markdown.txt; do
    says $text "scores 82 out of 100, and a projected 96 once the closing conditions are met."
    says $text "A job on 2,048 GPUs (an assumed count) gets a modelled $share% of the design bandwidth"
    says $text "Takeover 13/20 fail licence not assignable; runbooks out of date"
    says $text "None. Every bandwidth in this report is modelled."
    says $text "its support? No: licence not assignable Yes"
    says $text "must reach 95% of design"
    says $text "Within 60 days of closing No. Finding What must be done F-04 31 links"
    says $text "High findings 19 15.8 92/100 pass F-01, F-02 and F-03"
    # 25 and 17 of 4,096 links
    says $text "below 99.5% of links for 7 days 99.38% 100%"
    says $text "more than 0.5% of links for 7 days 0.42% 0%"
    while read -r line; do
        says $text "$line"
    done < <(jq -r '.findings[] | .why, .fix, .items[-1].subject' report.json)
done
says page.txt "30 other ports Worst now: spine-17 port"
says page.txt "Limit, 1e-05"
says page.txt "F-09: Receive power over time Weakest lane (dBm)"
says page.txt "Design, modelled As it is, modelled Modelled at closing The borrower's claim, 360 GB/s"

for pdf in page-a4.pdf page-letter.pdf; do
    pdftotext $pdf sheets.txt
    sheets=$(pdfinfo $pdf | awk '/^Pages:/ { print $2 }')
    same "$(awk -v RS='\f' '/SIMULATED: no evidence/ { n++ } END { print n }' sheets.txt)" "$sheets"
    says sheets.txt "Page $sheets of $sheets"
done
