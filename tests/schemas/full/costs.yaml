format: 1
currency: EUR
hourly_rate: 90
acts:
  mend-link: {hours: 1, parts: 250, first_time: 85%}
