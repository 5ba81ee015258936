package dev.clinic;

import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

public class Visits {
    private final JdbcTemplate database;

    public Visits(String name) {
        database = new JdbcTemplate(new DriverManagerDataSource("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1"));
        database.execute("create table if not exists visit (room int primary key, doctor varchar(20))");
    }

    public void book(String doctor, int room, Pager pager) {
        try {
            database.update("insert into visit values (?, ?)", room, doctor);
        } catch (DataAccessException cause) {
            throw new IllegalStateException("Room " + room + " could not be booked", cause);
        }
        pager.page(doctor, room + 1);
    }
}
